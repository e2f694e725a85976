#include "renderer/viewer/report.hpp"

#include <cstdlib>
#include <fstream>

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include "renderer/backend/variants.hpp"

namespace volrender::viewer {

Report::Report() {
  if (const char* path = std::getenv("VOLRENDER_WINDOW_REPORT")) path_ = path;
}

void Report::hear(const KeyPress& press) {
  if (press.key == GLFW_KEY_PAUSE && !press.repeat) ++pauses_;
}

void Report::write(const Ui& ui, const Workspace& work, const std::string& probe, bool settled) {
  if (path_.empty()) return;
  std::string text;
  const auto line = [&](std::string_view name, const auto& value) {
    text += fmt::format("{}\t{}\n", name, value);
  };
  const LiveView& view = work.view;
  line("settled", settled);
  line("pauses", pauses_);
  line("redraws", ++redraws_);
  line("busy", work.loader.busy() || view.has_tasks());
  line("exact", view.exact());
  line("coarse", view.coarse());
  line("done", view.fraction_done());
  line("frames", view.frames_drawn());
  line("backend", view.device().backend == Backend::cuda ? "cuda" : "cpu");
  line("interop", view.interop());
  line("variant", label_of(view.frame().stats.variant));
  line("level", view.frame().level.value_or(-1));
  line("finding", view.frame().finding);
  line("failure", view.failure());
  line("volume", work.document.scene().volume.string());
  line("time frame", work.document.scene().frame);
  line("modified", work.document.modified());
  line("probe", probe);
  line("notice", work.notices.empty() ? "" : work.notices.back().text);
  if (!view.timings().frames().empty()) line("frame ms", view.timings().frames().back().frame_ms);
  for (const Timings::Row& row : view.timings().rows())
    line("kernel ms " + label_of(row.variant), row.median_ms());
  for (const auto& [name, rect] : ui.places()) {
    line("@" + name,
         fmt::format("{:.0f} {:.0f} {:.0f} {:.0f}", rect.low.x, rect.low.y, rect.high.x, rect.high.y));
  }

  // Readers see the old report or the new, never a part.
  const std::filesystem::path part = path_.string() + ".part";
  std::ofstream(part) << text;
  std::filesystem::rename(part, path_);
}

}  // namespace volrender::viewer
