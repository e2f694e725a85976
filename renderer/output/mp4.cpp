#include "renderer/output/mp4.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

std::vector<std::string> encoder_arguments(const glm::ivec2& size, double frames_per_second) {
  // The user's file name is not among them: ffmpeg writes to its standard output, which is the nameless file.
  // clang-format off
  return {"ffmpeg", "-hide_banner", "-loglevel", "error", "-xerror", "-y",
          "-f", "rawvideo", "-pix_fmt", "yuv420p", "-video_size", fmt::format("{}x{}", size.x, size.y),
          "-color_range", "tv", "-colorspace", "bt709",  // Or ffmpeg 7 would convert the input from BT.601
          "-framerate", fmt::format("{}", frames_per_second), "-i", "pipe:0",
          "-c:v", "libx264", "-preset", "veryfast", "-crf", "17", "-pix_fmt", "yuv420p",
          "-color_range", "tv", "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709",
          "-movflags", "+faststart", "-f", "mp4", "file:/proc/self/fd/1"};
  // clang-format on
}

void convert_luma(const std::uint8_t* __restrict rgba, std::size_t width, std::uint8_t* __restrict luma) {
  for (std::size_t x = 0; x < width; ++x) {
    luma[x] = (11966 * rgba[4 * x] + 40254 * rgba[4 * x + 1] + 4064 * rgba[4 * x + 2] + (33 << 15)) >> 16;
  }
}

/// Converts on all cores, which ffmpeg would not, and leaves three eighths of the bytes to send.
void convert_to_yuv420(const Picture& picture, const glm::ivec2& size, std::uint8_t* planes) {
  const std::size_t width = size.x;
  const std::size_t area = width * size.y;
  const std::size_t given = picture.size.x;
  tbb::parallel_for(0, size.y / 2, [&](int pair) {
    const std::uint8_t* rows[] = {picture.pixel(0, 2 * pair),
                                  picture.pixel(0, std::min(2 * pair + 1, picture.size.y - 1))};
    for (int i = 0; i < 2; ++i) {
      std::uint8_t* luma = planes + (2 * pair + i) * width;
      convert_luma(rows[i], given, luma);
      luma[width - 1] = luma[given - 1];
    }
    std::uint8_t* blue = planes + area + pair * width / 2;
    std::uint8_t* red = blue + area / 4;
    for (std::size_t x = 0; x < width / 2; ++x) {
      const std::size_t left = 8 * x;
      const std::size_t right = 4 * std::min(2 * x + 1, given - 1);
      const auto sum = [&](int c) {
        return rows[0][left + c] + rows[0][right + c] + rows[1][left + c] + rows[1][right + c];
      };
      const int r = sum(0);
      const int g = sum(1);
      const int b = sum(2);
      blue[x] = (-6596 * r - 22188 * g + 28784 * b + (257 << 17)) >> 18;
      red[x] = (28784 * r - 26145 * g - 2639 * b + (257 << 17)) >> 18;
    }
  });
}

}  // namespace

Mp4Writer::Mp4Writer(const std::filesystem::path& path, const glm::ivec2& size, double frames_per_second)
    : path_(path), file_(path), size_(size + size % 2), planes_(std::size_t{3} * size_.x * size_.y / 2) {
  std::vector<std::string> arguments = encoder_arguments(size_, frames_per_second);
  std::vector<char*> pointers(arguments.size() + 1);
  std::transform(arguments.begin(), arguments.end(), pointers.begin(),
                 [](std::string& word) { return word.data(); });

  int ends[2] = {-1, -1};
  messages_ = memfd_create("ffmpeg messages", MFD_CLOEXEC);
  int cause = messages_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ? errno : 0;
  frames_ = ends[0];
  if (cause == 0) {
    const int buffer_bytes = 4 << 20;
    setsockopt(frames_, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof(buffer_bytes));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, file_.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages_, STDERR_FILENO);
    cause = posix_spawnp(&encoder_, pointers[0], &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
  }
  if (cause == 0) return;
  close(frames_);
  close(messages_);
  throw Error(fmt::format(
      "cannot write {}: {}; install ffmpeg, or write numbered pictures with a name that ends in .png",
      path.string(),
      cause == ENOENT ? "ffmpeg is not on the PATH"
                      : fmt::format("ffmpeg does not start ({})", std::strerror(cause))));
}

Mp4Writer::~Mp4Writer() {
  if (encoder_ != 0) {
    kill(encoder_, SIGKILL);
    waitpid(encoder_, nullptr, 0);
  }
  close(frames_);
  close(messages_);
}

void Mp4Writer::add(const Picture& picture) {
  convert_to_yuv420(picture, size_, planes_.data());
  for (std::size_t sent = 0; sent < planes_.size();) {
    const ssize_t count = send(frames_, &planes_[sent], planes_.size() - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) wait_for_encoder(false);
    if (count > 0) sent += count;
  }
}

void Mp4Writer::finish() {
  wait_for_encoder(true);
  file_.commit();
}

void Mp4Writer::wait_for_encoder(bool complete) {
  shutdown(frames_, SHUT_WR);
  int status = 0;
  while (encoder_ != 0 && waitpid(encoder_, &status, 0) < 0 && errno == EINTR) {
  }
  encoder_ = 0;
  std::string said(300, '\0');
  said.resize(std::max<ssize_t>(pread(messages_, said.data(), said.size(), 0), 0));
  said.resize(std::min(said.find('\n'), said.size()));
  // Some releases of ffmpeg report a full disk and still end with status 0.
  const bool wrote = lseek(file_.descriptor(), 0, SEEK_END) > 0 && said.find("rror") == std::string::npos;
  if (complete && status == 0 && wrote) return;
  if (said.empty())
    said = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                               : fmt::format("it ended with status {}", WEXITSTATUS(status));
  throw Error(fmt::format("cannot write {}: ffmpeg failed: {}", path_.string(), said));
}

}  // namespace volrender
