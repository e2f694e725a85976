#pragma once

#include <array>

#include "renderer/backend/brick.hpp"
#include "renderer/backend/brick_plan.hpp"

namespace volrender {

/// The bricks on a device. Frames visit bricks in much the same order, which would make the least recently
/// used one always the next needed. So those that fit stay, and the rest pass through two spare slots.
class BrickCache {
 public:
  BrickCache(Device& device, const Media& media, const BrickPlan& plan)
      : device_(device), media_(media), plan_(plan), entries_(plan.layout.places().size()) {}

  /// Starts a frame: frees the bricks that are not `visible`, and makes as many of the `wanted` ones resident
  /// as fit.
  void keep(const std::vector<bool>& visible, std::span<const int> wanted);

  bool is_resident(int place) const { return entries_[place].resident != nullptr; }

  /// One that is not resident stays valid until the next such one is fetched.
  Brick& fetch(int place);

 private:
  struct Entry {
    std::unique_ptr<Brick> resident;
    std::vector<PackedTexels> packed;             ///< Each channel, or none
    std::optional<std::uint64_t> first_streamed;  ///< In which frame
  };

  void load(Brick& brick, int place, Reuse reuse);

  Device& device_;
  const Media& media_;
  const BrickPlan& plan_;
  std::optional<PackStore> packs_;
  std::vector<Entry> entries_;
  std::array<std::unique_ptr<Brick>, 2> slots_;
  std::size_t turn_ = 0;
  std::uint64_t frame_ = 0;
};

}  // namespace volrender
