#include "renderer/output/atomic_file.hpp"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>

#include <fmt/format.h>

#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;

fs::path spare_name(const fs::path& beside) {
  std::random_device random;
  return beside.parent_path() / fmt::format(".volrender-{:08x}{:08x}", random(), random());
}

int create(const fs::path& path) { return open(path.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666); }

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path_), error);
  errno = error.value();
  if (error) fail();
  if (fs::exists(target_)) {
    if (!fs::is_regular_file(target_)) {
      throw Error(
          fmt::format("cannot write {}: it is not a plain file; choose another name", path_.string()));
    }
    if (access(target_.c_str(), W_OK) != 0) fail();
  }
  descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    // Network file systems have no nameless files, but keep an open one whose name is removed.
    const fs::path spare = spare_name(target_);
    descriptor_ = create(spare);
    if (descriptor_ < 0) fail();
    unlink(spare.c_str());
  }
}

AtomicFile::~AtomicFile() { close(descriptor_); }

void AtomicFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail();
    if (count > 0) bytes.remove_prefix(count);
  }
}

void AtomicFile::commit() {
  if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail();
  if (link_as(target_)) return;
  // A link cannot replace a file, and a file that once had a name cannot be linked again.
  const fs::path spare = spare_name(target_);
  if (link_as(spare) || copy_to(spare)) {
    struct stat old {};
    if (stat(target_.c_str(), &old) == 0) chmod(spare.c_str(), old.st_mode & 0777);
    if (rename(spare.c_str(), target_.c_str()) == 0) return;
  }
  const int cause = errno;
  unlink(spare.c_str());
  errno = cause;
  fail();
}

bool AtomicFile::link_as(const fs::path& name) const {
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor_);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

bool AtomicFile::copy_to(const fs::path& name) const {
  const int copy = create(name);
  if (copy < 0) return false;
  off_t offset = 0;
  ssize_t count = 1;
  while (count > 0) count = sendfile(copy, descriptor_, &offset, 1 << 30);
  const bool copied = count == 0 && fdatasync(copy) == 0;
  return close(copy) == 0 && copied;
}

void AtomicFile::fail() const {
  const char* cause = errno == ENOENT ? "its folder does not exist" : std::strerror(errno);
  throw Error(fmt::format("cannot write {}: {}", path_.string(), cause));
}

}  // namespace volrender
