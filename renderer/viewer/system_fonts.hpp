#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <imgui.h>

struct _FcFontSet;  // NOLINT(bugprone-reserved-identifier): Fontconfig's name

namespace volrender::viewer {

/// The installed fonts that have the characters which the built-in ones lack, as in a Chinese file name.
class SystemFonts {
 public:
  struct Face {
    std::vector<std::uint8_t> file;  ///< Empty if Dear ImGui cannot read it
    int index = 0;                   ///< In a collection
    float line_ems = 0.0F;           ///< Dear ImGui sizes a font by its line, which is tall in CJK fonts
    std::vector<ImWchar> ranges{0};  ///< Pairs of first and last, and a final 0
  };

  SystemFonts() = default;
  ~SystemFonts();
  SystemFonts(const SystemFonts&) = delete;
  SystemFonts& operator=(const SystemFonts&) = delete;

  /// Adds the character to the best face that has it, if any does.
  void add(ImWchar character);
  const std::map<int, Face>& faces() const { return faces_; }

 private:
  Face& face_at(int rank);

  _FcFontSet* installed_ = nullptr;  ///< The best first; listed when first needed
  std::map<int, Face> faces_;        ///< By their rank in that list
};

}  // namespace volrender::viewer
