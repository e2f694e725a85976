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
      : device_(device), media_(media), plan_(plan), resident_(plan.layout.places().size()) {}

  /// Frees the bricks that are not `visible`, and makes as many of the `wanted` ones resident as fit.
  void keep(const std::vector<bool>& visible, std::span<const int> wanted);

  bool is_resident(int place) const { return resident_[place] != nullptr; }

  /// One that is not resident stays valid until the next such one is fetched.
  Brick& fetch(int place);

 private:
  Device& device_;
  const Media& media_;
  const BrickPlan& plan_;
  std::vector<std::unique_ptr<Brick>> resident_;
  std::array<std::unique_ptr<Brick>, 2> slots_;
  std::size_t turn_ = 0;
};

}  // namespace volrender
