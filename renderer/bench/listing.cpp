#include "renderer/bench/listing.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <fstream>
#include <sstream>

#include <fmt/format.h>

namespace volrender {
namespace {

using std::string_view;
constexpr auto npos = string_view::npos;

/// Removes and returns what comes before the first of `ends`.
string_view take_until(string_view& text, string_view ends) {
  const string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

string_view trimmed(string_view text, string_view blanks = " \t") {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// What follows `mark`; nothing if there is none.
string_view after(string_view text, string_view mark) {
  const std::size_t place = text.find(mark);
  return place == npos ? string_view() : text.substr(place + mark.size());
}

/// PTX has small letters and SASS capitals.
Operation operation_of(string_view opcode, string_view text) {
  if (opcode == "tex" || opcode == "TEX" || opcode == "TLD") {
    const bool is_3d = text.find(".3d") != npos || text.find(" 3D") != npos;
    return is_3d ? Operation::volume_fetch : Operation::table_fetch;
  }
  if (opcode == "call" || opcode == "CALL") return Operation::call;
  if (opcode == "bar" || opcode == "barrier" || opcode == "BAR") return Operation::barrier;
  if (opcode == "shfl" || opcode == "SHFL") return Operation::shuffle;
  if (opcode == "clz" || opcode == "bfind" || opcode == "FLO") return Operation::bit_search;
  return opcode == "fma" || opcode == "FFMA" ? Operation::multiply_add : Operation::other;
}

/// Gathers the lines of either language, and resolves branches once all their labels are known.
class ListingBuilder {
 public:
  void add_label(string_view label) { labels_[bare(label)] = listing_.size(); }

  void add_instruction(string_view text) {
    Instruction instruction{std::string(text)};
    const bool is_predicated = text.starts_with('@');
    if (is_predicated) take_until(text, " \t");
    text = trimmed(text);
    const string_view whole_opcode = take_until(text, " \t");
    const string_view opcode = whole_opcode.substr(0, whole_opcode.find('.'));
    if (opcode == "NOP") return;
    instruction.operation = operation_of(opcode, instruction.text);
    // BRA.DIV leads to a second copy of a shuffle, for warps that have diverged.
    if (opcode == "bra" || (opcode == "BRA" && whole_opcode != "BRA.DIV")) {
      const string_view label = text.substr(text.find_last_of(" \t,") + 1);
      branches_.emplace_back(listing_.size(), label);
      instruction.text.resize(instruction.text.size() - label.size());
      instruction.falls_through = is_predicated || text.find(',') != npos;
    } else if (opcode == "ret" || opcode == "exit" || opcode == "EXIT" || opcode == "RET") {
      instruction.falls_through = is_predicated;
    }
    listing_.push_back(std::move(instruction));
  }

  Listing finish() {
    for (const auto& [index, label] : branches_) {
      const auto found = labels_.find(bare(label));
      if (found != labels_.end() && found->second < listing_.size()) listing_[index].target = found->second;
    }
    return std::move(listing_);
  }

 private:
  /// SASS writes one address as 0080 and as 0x80.
  static string_view bare(string_view label) { return trimmed(label, "0x"); }

  Listing listing_;
  std::map<string_view, std::size_t> labels_;
  std::vector<std::pair<std::size_t, string_view>> branches_;
};

Listing parse_ptx_body(string_view text, const std::string& symbol) {
  ListingBuilder builder;
  bool continues = false;  // A call runs over several lines
  for (long depth = 1; depth > 0 && !text.empty();) {
    string_view line = take_until(text, "\n");
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
    line = trimmed(line.substr(0, line.find("//")), " \t{}");
    if (line.empty() || line.starts_with('.')) continue;
    if (line.ends_with(':')) {
      builder.add_label(line.substr(0, line.size() - 1));
      continue;
    }
    if (!continues) builder.add_instruction(trimmed(line.substr(0, line.find(';'))));
    continues = line.find(';') == npos;
  }
  Listing listing = builder.finish();
  // Parameters and shared arrays are named after their kernel.
  for (Instruction& instruction : listing) {
    const std::size_t name = std::min(instruction.text.find(symbol), instruction.text.find("_Z"));
    if (name == npos) continue;
    instruction.text.erase(name, instruction.text.find_first_of("+],", name) - name);
  }
  return listing;
}

/// Lines look like `/*00f0*/  @P0 BRA 0x80 ;  /* 0xfffffffc00e00947 */`.
Listing parse_sass_body(string_view text) {
  ListingBuilder builder;
  while (!text.empty()) {
    string_view line = trimmed(take_until(text, "\n"));
    if (!line.starts_with("/*") || line.find(';') == npos) continue;
    line.remove_prefix(2);
    builder.add_label(take_until(line, "*"));
    line.remove_prefix(1);
    builder.add_instruction(trimmed(take_until(line, ";")));
  }
  return builder.finish();
}

std::string output_of(const std::string& command) {
  std::string output;
  FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): no user text is in it
  if (pipe == nullptr) return output;
  std::array<char, 65536> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), pipe)) {
    output.append(buffer.data(), count);
  }
  return pclose(pipe) == 0 ? output : "";
}

}  // namespace

Listings parse_ptx(string_view text, const std::function<bool(const std::string&)>& is_wanted) {
  Listings listings;
  while (!(text = after(text, ".entry ")).empty()) {
    const std::string symbol(take_until(text, string_view("(\0", 2)));
    if (is_wanted(symbol)) listings[symbol] = parse_ptx_body(after(text, "\n{"), symbol);
  }
  return listings;
}

Listings parse_sass(string_view text, const std::function<bool(const std::string&)>& is_wanted) {
  Listings listings;
  while (!(text = after(text, "Function : ")).empty()) {
    const std::string symbol(take_until(text, "\n"));
    if (is_wanted(symbol)) listings[symbol] = parse_sass_body(text.substr(0, text.find("Function : ")));
  }
  return listings;
}

std::string choose_code(string_view listed, std::optional<int> architecture) {
  std::pair<int, std::string> best;
  while (!(listed = after(listed, ".sm_")).empty()) {
    const string_view name = listed.substr(0, listed.find_first_not_of("0123456789af"));
    int built_for = 0;
    std::from_chars(name.data(), name.data() + name.size(), built_for);
    if (architecture && (built_for / 10 != *architecture / 10 || built_for > *architecture)) continue;
    if (built_for > best.first) best = {built_for, fmt::format("sm_{}", name)};
  }
  return best.second;
}

BuiltCode read_built_code(const std::function<bool(const std::string&)>& is_wanted,
                          std::optional<int> architecture) {
  const std::string program = fmt::format("/proc/{}/exe", getpid());
  std::ostringstream bytes;
  bytes << std::ifstream(program, std::ios::binary).rdbuf();
  BuiltCode code{parse_ptx(bytes.view(), is_wanted)};
  if (code.ptx.empty()) return code;

  const auto dump = [&](const std::string& options) {
    return output_of(fmt::format(
        R"(PATH="$PATH:${{CUDA_PATH:-/usr/local/cuda}}/bin" cuobjdump {} {} 2>/dev/null)", options, program));
  };
  // Asking for kernels by name is five times as slow: their whole file is analysed again for each.
  const std::string name = choose_code(dump("-lelf"), architecture);
  if (!name.empty()) code.sass = parse_sass(dump("-sass -arch " + name), is_wanted);
  return code;
}

}  // namespace volrender
