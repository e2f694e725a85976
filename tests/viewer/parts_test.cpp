#include <gtest/gtest.h>

#include "renderer/scene/defaults.hpp"
#include "renderer/viewer/document.hpp"
#include "renderer/viewer/frame.hpp"
#include "renderer/viewer/pick.hpp"
#include "renderer/viewer/slice.hpp"
#include "renderer/viewer/timings.hpp"
#include "renderer/viewer/worker.hpp"
#include "renderer/volume/error.hpp"
#include "tests/support/files.hpp"

namespace volrender::viewer {
namespace {

/// 8 voxels a side, with one bright voxel towards the patient's left, back and top.
Volume bead_volume(bool stored_as_ras) {
  std::vector<float> values(512);
  values[stored_as_ras ? 1 + 8 * 2 + 64 * 7 : 6 + 8 * 5 + 64 * 7] = 100.0F;
  Volume volume = make_volume({8, 8, 8}, std::move(values));
  volume.anatomical = true;
  if (stored_as_ras) volume.geometry = {{7, 7, 0}, {-1, 0, 0, 0, -1, 0, 0, 0, 1}};
  return volume;
}

TEST(Slice, ShowsAnatomyAsRadiologistsReadItHoweverItIsStored) {
  constexpr glm::ivec2 expected[] = {{5, 0}, {6, 0}, {6, 5}};
  for (const bool stored_as_ras : {false, true}) {
    const Volume volume = bead_volume(stored_as_ras);
    for (int axis = 0; axis < 3; ++axis) {
      const Picture picture =
          draw_slice(volume, {slice_plane(volume, axis, {6, 5, 7}, {8, 8}), {{.low = 0, .high = 200}}});
      for (std::size_t i = 0; i < 64; ++i) {
        EXPECT_EQ(picture.rgba[4 * i], glm::ivec2(i % 8, i / 8) == expected[axis] ? 128 : 0) << axis;
      }
    }
  }
}

TEST(Slice, DescribesOnlyPointsInsideTheVolume) {
  const Volume volume = bead_volume(true);
  const Scene scene{.transfers = {Transfer{}}};
  EXPECT_EQ(describe_point(volume, scene, {6, 5, 7}),
            "Value 100   ·   at L 6.0, P 5.0, S 7.0    ·   voxel 1, 2, 7");
  EXPECT_EQ(describe_point(volume, scene, {6, 5, 7.6}), "");
}

TEST(Pick, FindsWhatIsSeenAndNotWhatIsClipped) {
  const Volume volume = bead_volume(true);
  Scene scene{.transfers = {{.points = {{0.0, {}, 0.0}, {100.0, {}, 0.9}}}},
              .iso_value = 50.0,
              .camera = {.position = {6, 5, 30}, .target = {6, 5, 0}},
              .size = {100, 100}};
  for (const Mode mode : {Mode::composite, Mode::mip, Mode::iso, Mode::nebula}) {
    scene.mode = mode;
    EXPECT_EQ(voxel_at(volume, pick(volume, scene, {50, 50}).value()), glm::ivec3(1, 2, 7));
    EXPECT_FALSE(pick(volume, scene, {30, 50}));
  }
  scene.clip_planes = {{{0, 0, 6}, {0, 0, 1}}, {{7, 0, 0}, {1, 0, 0}}};
  EXPECT_FALSE(pick(volume, scene, {50, 50}));
  scene.cutaway = true;
  EXPECT_TRUE(pick(volume, scene, {50, 50}));
  scene.crop.high.z = 0.8;
  EXPECT_FALSE(pick(volume, scene, {50, 50}));
}

TEST(Frame, IsTheSameInStripsAndCanBeCancelledBetweenThem) {
  const auto volume = std::make_shared<const Volume>(bead_volume(false));
  const FrameRequest request{volume, default_scene(*volume, {45, 37})};
  Renderer renderer;
  const Frame whole = draw_frame(renderer, request, {}, 1, {});
  EXPECT_EQ(draw_frame(renderer, request, {}, 3, [](double) {}).picture.rgba, whole.picture.rgba);
  const auto cancel_midway = [](double done) { done > 0.0 ? throw Cancelled() : void(); };
  EXPECT_THROW(draw_frame(renderer, request, {}, 3, cancel_midway), Cancelled);
}

TEST(Timings, NeverMixTwoScenesInOneRow) {
  Timings timings;
  for (const double ms : {1.0, 9.0, 2.0}) timings.add_variant({Style::rolled}, ms);
  timings.add_variant({Style::baseline}, 7.0);
  EXPECT_EQ(timings.rows()[0].median_ms(), 2.0);
  timings.scene_changed();
  timings.add_variant({Style::rolled}, 5.0);
  EXPECT_EQ(timings.rows()[0].median_ms(), 5.0);
  EXPECT_FALSE(timings.rows()[0].stale);
  EXPECT_TRUE(timings.rows()[1].stale);
}

TEST(Worker, ReportsFailuresButNotCancellation) {
  Worker worker([] {});
  std::optional<std::string> message;
  const auto listen = [&](const std::exception_ptr& failure) { message = message_of(failure); };
  worker.start([](const Progress&) { throw Error("no such file"); }, listen);
  worker.collect(std::chrono::minutes(1));
  EXPECT_EQ(message, "no such file");

  worker.start(
      [](const Progress& progress) {
        for (;;) progress(0.5);
      },
      listen);
  worker.cancel();
  worker.collect(std::chrono::minutes(1));
  EXPECT_FALSE(worker.busy());
  EXPECT_EQ(message, std::nullopt);
}

TEST(Document, UndoesEditsButNotResizingAndDraftsOnlyWhatIsUnsaved) {
  const test::TemporaryFolder folder;
  const auto volume = std::make_shared<const Volume>(bead_volume(false));
  Scene scene = default_scene(*volume);
  scene.volume = folder / "bead.raw";
  Document document(volume, scene, {}, folder / "drafts");
  document.scene().size = {33, 44};
  EXPECT_FALSE(document.modified());
  EXPECT_FALSE(document.can_undo());

  document.scene().density = 2.0;
  document.commit();
  document.update_draft();
  EXPECT_EQ(drafts_in(folder / "drafts"), std::vector{document.draft()});

  document.undo();
  document.update_draft();
  EXPECT_EQ(document.scene().density, scene.density);
  EXPECT_EQ(document.scene().size, glm::ivec2(33, 44));
  EXPECT_TRUE(drafts_in(folder / "drafts").empty());

  document.scene().step = 2.0;
  document.redo();
  EXPECT_EQ(document.scene().density, scene.density) << "a new edit ends what could be redone";
}

}  // namespace
}  // namespace volrender::viewer
