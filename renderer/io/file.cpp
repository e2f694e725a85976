#include "renderer/io/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "renderer/io/fail.hpp"
#include "renderer/volume/host_memory.hpp"

namespace volrender::io {
namespace {

struct Unmap {
  std::size_t size;
  bool read_only;

  void operator()(std::byte* memory) const { munmap(memory, size); }
};

std::shared_ptr<std::byte> map_memory(std::size_t size, int protection, int flags, int descriptor) {
  size = std::max<std::size_t>(size, 1);
  void* start = mmap(nullptr, size, protection, flags, descriptor, 0);
  if (start == MAP_FAILED) fail("cannot get {} bytes of memory: {}", size, std::strerror(errno));
  return {static_cast<std::byte*>(start), Unmap{size, protection == PROT_READ}};
}

}  // namespace

void Descriptor::close() {
  if (number_ >= 0) ::close(std::exchange(number_, -1));
}

File::File(const fs::path& path) : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (descriptor_.get() < 0 || fstat(descriptor_.get(), &status) != 0) {
    fail("{}; check the path", std::strerror(errno));
  }
  if (!S_ISREG(status.st_mode)) fail("not a regular file; save the data to a file first");
  size_ = status.st_size;
}

void File::read(std::size_t offset, std::byte* destination, std::size_t count) const {
  for (std::size_t done = 0; done < count;) {
    const ssize_t got =
        pread(descriptor_.get(), destination + done, count - done, static_cast<off_t>(offset + done));
    if (got == 0) fail("the file is cut short: it has {} bytes but needs {}", size_, offset + count);
    if (got < 0 && errno != EINTR) fail("cannot read the file: {}", std::strerror(errno));
    done += std::max<ssize_t>(got, 0);
  }
}

std::string File::head(std::size_t most) const {
  std::string text(std::min(most, size_), '\0');
  read(0, reinterpret_cast<std::byte*>(text.data()), text.size());
  return text;
}

std::shared_ptr<const std::byte> File::map(std::size_t offset) const {
  std::shared_ptr<std::byte> whole = map_memory(size_, PROT_READ, MAP_PRIVATE, descriptor_.get());
  return {whole, whole.get() + offset};
}

bool is_mapped_file(const std::shared_ptr<const std::byte>& memory) {
  const Unmap* unmap = std::get_deleter<Unmap>(memory);
  return unmap != nullptr && unmap->read_only;
}

Descriptor temporary_file(std::size_t size) {
  const char* chosen = std::getenv("TMPDIR");
  const fs::path folder =
      chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";  // /tmp is often in memory itself
  std::string name = folder / "volrender-XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  int error = file.get() < 0 || unlink(name.c_str()) != 0 ? errno : 0;
  if (error == 0 && size > fs::space(folder).available) error = ENOSPC;
  if (error == 0) error = posix_fallocate(file.get(), 0, static_cast<off_t>(size));
  if (error != 0) {
    fail(
        "the voxels need {} MiB, too much for memory, and {} cannot take them ({}); set TMPDIR to a folder "
        "that can",
        size >> 20, folder.string(), std::strerror(error));
  }
  return file;
}

std::shared_ptr<std::byte> allocate_on_disk(std::size_t size) {
  return map_memory(size, PROT_READ | PROT_WRITE, MAP_SHARED, temporary_file(size).get());
}

std::shared_ptr<std::byte> allocate(std::size_t size, bool shared) {
  const std::size_t machine = host_memory_bytes();
  if (size > machine / 2) return allocate_on_disk(size);
  auto memory =
      map_memory(size, PROT_READ | PROT_WRITE, (shared ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS, -1);
  madvise(memory.get(), size, MADV_HUGEPAGE);  // Small pages' faults would cost more than the copy
  return memory;
}

}  // namespace volrender::io
