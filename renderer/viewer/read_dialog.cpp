#include "renderer/viewer/read_dialog.hpp"

#include <climits>

#include <glm/common.hpp>

#include "renderer/output/file_names.hpp"

namespace volrender::viewer {
namespace {

/// A switch that sets or clears `option`. Returns whether it is set.
template <class T>
bool ask_for(Ui& ui, const char* name, std::optional<T>& option, const T& first) {
  bool on = option.has_value();
  if (ui.toggle(name, on)) option = on ? std::optional(first) : std::nullopt;
  return on;
}

void draw_raw_options(Ui& ui, ReadOptions& options) {
  if (!ask_for(ui, "The file is raw voxels", options.dims, glm::ivec3(256))) {
    options = {.spacing = options.spacing, .series = options.series};
    return;
  }
  ui.integers("Voxels x, y, z", {&options.dims->x, 3}, 1, INT_MAX);
  std::vector<std::string> types;
  for (int type = 0; type <= static_cast<int>(VoxelType::float64); ++type) {
    types.emplace_back(name_of(static_cast<VoxelType>(type)));
  }
  const int type = static_cast<int>(options.type.value_or(VoxelType::uint8));
  options.type = static_cast<VoxelType>(ui.choice("Type", types, type).value_or(type));
  int header = static_cast<int>(options.header_bytes);
  if (ui.integers("Header bytes", {&header, 1}, 0, INT_MAX)) options.header_bytes = header;
  ui.toggle("Big-endian", options.big_endian);
}

}  // namespace

void draw_read_dialog(Ui& ui, Workspace& work) {
  if (!ui.begin_dialog("Reading", work.reading.has_value(), {380, 0})) return;
  const std::filesystem::path path = work.reading->path;
  ReadOptions& options = work.reading->options;
  ui.text("How to read " + plain_name(path), colors::text, ui.fonts().strong);
  if (ask_for(ui, "Set the voxel spacing", options.spacing, work.reading->spacing)) {
    ui.vector("Spacing x, y, z", *options.spacing, options.spacing->x / 100);
    options.spacing = glm::max(*options.spacing, 1e-30);
  }
  if (ask_for(ui, "Choose a DICOM series", options.series, 1))
    ui.integers("Series", {&*options.series, 1}, 1, 9999);
  draw_raw_options(ui, options);

  ImGui::Spacing();
  const bool cancelled = ui.button("Cancel", ui.share(2));
  ImGui::SameLine();
  const bool accepted = ui.button("Read", ui.share(1), true);
  if (accepted) work.open(path, options);
  if (accepted || cancelled) work.reading.reset();
  ImGui::EndPopup();
}

}  // namespace volrender::viewer
