#include "renderer/backend/brick_cache.hpp"

#include <algorithm>

namespace volrender {

void BrickCache::load(Brick& brick, int place, Reuse reuse) {
  const VoxelBox& box = plan_.layout.places()[place].stored;
  if (entries_[place].packed.empty()) return brick.load(media_, box, reuse);
  brick.load(media_, box.size(), *packs_, entries_[place].packed);
}

void BrickCache::keep(const std::vector<bool>& visible, std::span<const int> wanted) {
  ++frame_;
  std::vector<bool> is_wanted(entries_.size());
  for (const int place : wanted) is_wanted[place] = true;
  std::vector<int> spare;  // Resident, but not needed for now
  std::size_t count = 0;
  for (int place = 0; place < std::ssize(entries_); ++place) {
    // A lone brick stays, so that an edit through an empty picture costs no upload.
    if (!visible[place] && entries_.size() > 1) entries_[place].resident.reset();
    if (!entries_[place].resident) continue;
    ++count;
    if (!is_wanted[place]) spare.push_back(place);
  }
  const std::size_t capacity = plan_.capacity - (plan_.capacity < entries_.size() ? slots_.size() : 0);
  for (const int place : wanted) {
    if (entries_[place].resident) continue;
    std::unique_ptr<Brick> brick;
    if (count < capacity) {
      brick = std::make_unique<Brick>(device_, plan_.cell_edge);
      ++count;
    } else if (!spare.empty()) {
      brick = std::move(entries_[spare.back()].resident);
      spare.pop_back();
    } else {
      return;
    }
    load(*brick, place, Reuse::after_all_work);
    entries_[place].resident = std::move(brick);
  }
}

Brick& BrickCache::fetch(int place) {
  Entry& entry = entries_[place];
  if (entry.resident) return *entry.resident;
  std::unique_ptr<Brick>& slot = slots_[turn_++ % slots_.size()];
  if (!slot) slot = std::make_unique<Brick>(device_, plan_.cell_edge);
  load(*slot, place, Reuse::beside_latest_work);

  // Packing would only slow a single picture down.
  if (!entry.first_streamed) entry.first_streamed = frame_;
  if (entry.first_streamed != frame_ && entry.packed.empty() && plan_.host_pack_bytes > 0) {
    const glm::ivec3 size = plan_.layout.places()[place].stored.size();
    if (!packs_) packs_.emplace(device_, size, media_.widest_texel_bytes(), plan_.host_pack_bytes);
    entry.packed = slot->pack(media_, *packs_);
  }
  return *slot;
}

}  // namespace volrender
