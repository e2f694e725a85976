#include "renderer/io/isolated.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <fstream>

#include <tbb/task_arena.h>

#include "renderer/io/fail.hpp"
#include "renderer/io/progress.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

struct Message {
  enum class Kind { record, done, failed } kind;
  std::size_t index;
  std::size_t size;
  std::array<char, most_record_bytes> bytes;
};
static_assert(sizeof(Message) <= PIPE_BUF, "Messages from several children must not be mixed");

void post(int pipe, Message::Kind kind, std::size_t index, std::string_view bytes) {
  Message message{kind, index};
  message.size = bytes.copy(message.bytes.data(), message.bytes.size());
  if (TEMP_FAILURE_RETRY(write(pipe, &message, sizeof(message))) != sizeof(message)) _exit(1);
}

void check_printed_text(const IsolatedWork& work, int printed) {
  std::string text(most_record_bytes, '\0');
  text.resize(std::max<ssize_t>(read(printed, text.data(), text.size()), 0));
  for (const std::string_view warning : work.fatal_warnings) {
    if (const std::size_t at = text.find(warning); at != std::string::npos) {
      fail("the data is corrupt: {}", printable(split(text.substr(at), "\n")[0]));
    }
  }
}

void limit_memory(std::size_t extra_bytes) {
  std::size_t pages = 0;
  if (!(std::ifstream("/proc/self/statm") >> pages)) return;
  const rlim_t most = pages * sysconf(_SC_PAGESIZE) + (std::size_t{256} << 20) + extra_bytes;
  const rlimit limit{most, most};
  setrlimit(RLIMIT_AS, &limit);
}

[[noreturn]] void run_child(const IsolatedWork& work, std::size_t first, std::size_t stride, int pipe) {
  prctl(PR_SET_DUMPABLE, 0);  // An abort is an answer here, and no cause for a core file
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGVTALRM, SIGINT, SIGTERM})
    std::signal(signal, SIG_DFL);
  limit_memory(work.most_extra_bytes);
  std::array<int, 2> printed{};
  if (pipe2(printed.data(), O_NONBLOCK) != 0) _exit(1);
  dup2(printed[1], STDOUT_FILENO);
  dup2(printed[1], STDERR_FILENO);
  for (std::size_t index = first; index < work.count; index += stride) {
    const itimerval limit{.it_value = {.tv_sec = work.most_cpu_seconds}};
    setitimer(ITIMER_VIRTUAL, &limit, nullptr);
    try {
      work.run(index, [&](std::string_view record) { post(pipe, Message::Kind::record, index, record); });
      check_printed_text(work, printed[0]);
    } catch (const Error& error) {
      post(pipe, Message::Kind::failed, index, error.what());
      break;
    } catch (...) {
      break;
    }
    post(pipe, Message::Kind::done, index, {});
  }
  _exit(0);
}

/// Ends its processes, also when the work fails or is cancelled.
struct Children {
  Children() = default;
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;
  ~Children() {
    for (const pid_t id : ids) {
      if (waitpid(id, nullptr, WNOHANG) == 0 && kill(id, SIGKILL) == 0)
        TEMP_FAILURE_RETRY(waitpid(id, nullptr, 0));
    }
  }

  std::vector<pid_t> ids;
};

}  // namespace

void run_isolated(const IsolatedWork& work, const Progress& progress) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe: {}", std::strerror(errno));
  Descriptor input(ends[0]);
  Descriptor output(ends[1]);
  Children children;
  const std::size_t workers = std::min<std::size_t>(work.count, tbb::this_task_arena::max_concurrency());
  for (std::size_t worker = 0; worker < workers; ++worker) {
    const pid_t id = fork();
    if (id < 0) fail("cannot start a process to read it: {}", std::strerror(errno));
    if (id == 0) {
      input.close();
      run_child(work, worker, workers, output.get());
    }
    children.ids.push_back(id);
  }
  output.close();

  ProgressCounter counter(progress, work.count);
  std::vector<bool> done(work.count);
  Message message{};
  for (std::size_t left = work.count; left > 0;) {
    if (TEMP_FAILURE_RETRY(read(input.get(), &message, sizeof(message))) != sizeof(message)) {
      in_file(work.name(std::find(done.begin(), done.end(), false) - done.begin()),
              [] { fail("the file is corrupt: its decoder gave up; get a fresh copy"); });
    }
    const std::string_view bytes(message.bytes.data(), std::min(message.size, message.bytes.size()));
    if (message.kind == Message::Kind::failed) in_file(work.name(message.index), [&] { fail("{}", bytes); });
    if (message.kind == Message::Kind::record) {
      work.receive(message.index, bytes);
      continue;
    }
    done.at(message.index) = true;
    --left;
    counter.add(1);
  }
}

}  // namespace volrender::io
