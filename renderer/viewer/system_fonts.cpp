#include "renderer/viewer/system_fonts.hpp"

#include <fstream>
#include <sstream>

#include <fontconfig/fontconfig.h>
#include <stb_truetype.h>

namespace volrender::viewer {
namespace {

FcFontSet* list_fonts() {
  FcPattern* wanted = FcNameParse(reinterpret_cast<const FcChar8*>("sans\\-serif"));
  FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
  FcDefaultSubstitute(wanted);
  FcResult result = FcResultMatch;
  FcFontSet* fonts = FcFontSort(nullptr, wanted, FcFalse, nullptr, &result);
  FcPatternDestroy(wanted);
  return fonts != nullptr ? fonts : FcFontSetCreate();
}

/// 0 for a font that stb_truetype cannot read, such as one of bitmaps. Dear ImGui would stop the program on
/// it.
float line_ems_of(const std::string& file, int index) {
  constexpr std::size_t smallest_font = 100;
  if (file.size() <= smallest_font) return 0.0F;
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  const int offset = stbtt_GetFontOffsetForIndex(bytes, index);
  stbtt_fontinfo info{};
  if (offset < 0 || stbtt_InitFont(&info, bytes, offset) == 0) return 0.0F;
  return stbtt_ScaleForMappingEmToPixels(&info, 1.0F) / stbtt_ScaleForPixelHeight(&info, 1.0F);
}

}  // namespace

SystemFonts::~SystemFonts() {
  if (installed_ != nullptr) FcFontSetDestroy(installed_);
}

SystemFonts::Face& SystemFonts::face_at(int rank) {
  const auto [found, is_new] = faces_.try_emplace(rank);
  Face& face = found->second;
  FcChar8* path = nullptr;
  if (!is_new || FcPatternGetString(installed_->fonts[rank], FC_FILE, 0, &path) != FcResultMatch) return face;
  FcPatternGetInteger(installed_->fonts[rank], FC_INDEX, 0, &face.index);
  face.index &= 0xffff;  // The high bits choose an instance of a variable font
  std::ostringstream stream;
  stream << std::ifstream(reinterpret_cast<const char*>(path), std::ios::binary).rdbuf();
  const std::string file = std::move(stream).str();
  face.line_ems = line_ems_of(file, face.index);
  if (face.line_ems > 0.0F) face.file.assign(file.begin(), file.end());
  return face;
}

void SystemFonts::add(ImWchar character) {
  if (installed_ == nullptr) installed_ = list_fonts();
  for (int rank = 0; rank < installed_->nfont; ++rank) {
    FcCharSet* characters = nullptr;
    if (FcPatternGetCharSet(installed_->fonts[rank], FC_CHARSET, 0, &characters) != FcResultMatch ||
        FcCharSetHasChar(characters, character) == FcFalse) {
      continue;
    }
    Face& face = face_at(rank);
    if (face.file.empty()) continue;
    face.ranges.insert(face.ranges.end() - 1, 2, character);
    return;
  }
}

}  // namespace volrender::viewer
