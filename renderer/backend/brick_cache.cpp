#include "renderer/backend/brick_cache.hpp"

#include <algorithm>

namespace volrender {

void BrickCache::keep(const std::vector<bool>& visible, std::span<const int> wanted) {
  std::vector<bool> is_wanted(resident_.size());
  for (const int place : wanted) is_wanted[place] = true;
  std::vector<int> spare;  // Resident, but not needed for now
  std::size_t count = 0;
  for (int place = 0; place < std::ssize(resident_); ++place) {
    // A lone brick stays, so that an edit through an empty picture costs no upload.
    if (!visible[place] && resident_.size() > 1) resident_[place].reset();
    if (!resident_[place]) continue;
    ++count;
    if (!is_wanted[place]) spare.push_back(place);
  }
  const std::size_t capacity = plan_.capacity - (plan_.capacity < resident_.size() ? slots_.size() : 0);
  for (const int place : wanted) {
    if (resident_[place]) continue;
    std::unique_ptr<Brick> brick;
    if (count < capacity) {
      brick = std::make_unique<Brick>(device_, plan_.cell_edge);
      ++count;
    } else if (!spare.empty()) {
      brick = std::move(resident_[spare.back()]);
      spare.pop_back();
    } else {
      return;
    }
    brick->load(media_, plan_.layout.places()[place].stored, Reuse::after_all_work);
    resident_[place] = std::move(brick);
  }
}

Brick& BrickCache::fetch(int place) {
  if (resident_[place]) return *resident_[place];
  std::unique_ptr<Brick>& slot = slots_[turn_++ % slots_.size()];
  if (!slot) slot = std::make_unique<Brick>(device_, plan_.cell_edge);
  slot->load(media_, plan_.layout.places()[place].stored, Reuse::beside_latest_work);
  return *slot;
}

}  // namespace volrender
