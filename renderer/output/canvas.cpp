#include "renderer/output/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <stb_truetype.h>
#include <utf8cpp/utf8.h>
#include <glm/glm.hpp>

namespace volrender {
namespace {

constexpr float halo_opacity = 0.7F;

struct Font {
  stbtt_fontinfo info{};
  float scale;

  explicit Font(float height) {
    stbtt_InitFont(&info, annotation_font().data(), 0);
    scale = stbtt_ScaleForMappingEmToPixels(&info, height);
  }

  float advance(int code) const {
    int units = 0;
    stbtt_GetCodepointHMetrics(&info, code, &units, nullptr);
    return scale * static_cast<float>(units);
  }
};

/// Makes each value the highest of those within `radius` places, `stride` apart.
std::vector<std::uint8_t> spread(const std::vector<std::uint8_t>& values, int radius, std::size_t stride) {
  std::vector<std::uint8_t> result = values;
  for (std::size_t shift = stride; shift <= radius * stride; shift += stride) {
    for (std::size_t i = shift; i < values.size(); ++i) result[i] = std::max(result[i], values[i - shift]);
    for (std::size_t i = shift; i < values.size(); ++i)
      result[i - shift] = std::max(result[i - shift], values[i]);
  }
  return result;
}

}  // namespace

std::vector<int> code_points(std::string_view text) {
  const std::u32string codes = utf8::utf8to32(utf8::replace_invalid(text));
  return {codes.begin(), codes.end()};
}

float text_width(std::string_view text, float text_height) {
  const Font font(text_height);
  float width = 0.0F;
  for (const int code : code_points(text)) width += font.advance(code);
  return width;
}

void blend_pixel(const std::uint8_t* over, std::uint8_t* under) {
  if (over[3] == 0) return;
  const int top = over[3] * 255;
  const int bottom = under[3] * (255 - over[3]);
  const int sum = top + bottom;
  for (int i = 0; i < 3; ++i) under[i] = (over[i] * top + under[i] * bottom + sum / 2) / sum;
  under[3] = (sum + 127) / 255;
}

Canvas::Canvas(const glm::vec2& size, float text_height, const glm::vec3& halo)
    : text_height_(text_height), halo_(halo), halo_width_(std::max(1, static_cast<int>(text_height / 16))) {
  picture_.resize(glm::ceil(size));
}

void Canvas::paint(int x, int y, const glm::vec3& color, float coverage) {
  if (coverage <= 0.0F || x < 0 || y < 0 || x >= picture_.size.x || y >= picture_.size.y) return;
  const glm::u8vec4 pixel(glm::vec4(color, std::min(coverage, 1.0F)) * 255.0F + 0.5F);
  blend_pixel(&pixel.x, picture_.pixel(x, y));
}

void Canvas::fill(const glm::ivec2& from, const glm::ivec2& to, const glm::vec3& color) {
  const glm::u8vec4 pixel(color * 255.0F + 0.5F, 255);
  for (int y = std::max(from.y, 0); y < std::min(to.y, picture_.size.y); ++y) {
    for (int x = std::max(from.x, 0); x < std::min(to.x, picture_.size.x); ++x) {
      std::copy_n(&pixel.x, 4, picture_.pixel(x, y));
    }
  }
}

void Canvas::line(const glm::vec2& from, const glm::vec2& to, float width, const glm::vec3& color) {
  const float length = glm::distance(from, to);
  if (length < 0.01F) return;
  const glm::vec2 along = (to - from) / length;
  const glm::vec2 middle = 0.5F * (from + to);
  const auto rim = static_cast<float>(halo_width_);
  const glm::ivec2 low(glm::min(from, to) - width - rim - 1.0F);
  const glm::ivec2 high(glm::max(from, to) + width + rim + 1.0F);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      const glm::vec2 offset = glm::vec2(x, y) + 0.5F - middle;
      const float outside = std::max(std::abs(glm::dot(offset, along)) - 0.5F * length,
                                     std::abs(offset.x * along.y - offset.y * along.x) - 0.5F * width);
      paint(x, y, halo_, halo_opacity * std::min(rim + 0.5F - outside, 1.0F));
      paint(x, y, color, 0.5F - outside);
    }
  }
}

void Canvas::text(std::string_view text, const glm::vec2& place, float align, const glm::vec3& color) {
  const Font font(text_height_);
  const float width = text_width(text, text_height_);
  const int margin = halo_width_ + 1 + static_cast<int>(0.2F * text_height_);
  const int baseline = margin + static_cast<int>(text_height_);
  const glm::ivec2 size(static_cast<int>(width) + 2 * margin + 2, baseline + 2 * margin);
  std::vector<std::uint8_t> ink(std::size_t{1} * size.x * size.y);

  auto pen = static_cast<float>(margin);
  for (const int code : code_points(text)) {
    glm::ivec2 extent{0};
    glm::ivec2 offset{0};
    std::uint8_t* glyph =
        stbtt_GetCodepointBitmapSubpixel(&font.info, font.scale, font.scale, glm::fract(pen), 0.0F, code,
                                         &extent.x, &extent.y, &offset.x, &offset.y);
    offset += glm::ivec2(pen, baseline);
    for (int y = std::max(0, -offset.y); y < std::min(extent.y, size.y - offset.y); ++y) {
      for (int x = std::max(0, -offset.x); x < std::min(extent.x, size.x - offset.x); ++x) {
        std::uint8_t& value = ink[(y + offset.y) * size.x + x + offset.x];
        value = std::max(value, glyph[y * extent.x + x]);
      }
    }
    stbtt_FreeBitmap(glyph, nullptr);
    pen += font.advance(code);
  }

  constexpr float capital_height = 0.71F;
  const std::vector<std::uint8_t> halo = spread(spread(ink, halo_width_, 1), halo_width_, size.x);
  const glm::ivec2 corner =
      glm::ivec2(glm::round(place + glm::vec2(-align * width, 0.5F * capital_height * text_height_))) -
      glm::ivec2(margin, baseline);
  for (int y = 0, i = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x, ++i) {
      if (halo[i] == 0) continue;
      paint(corner.x + x, corner.y + y, halo_, halo_opacity / 255.0F * static_cast<float>(halo[i]));
      paint(corner.x + x, corner.y + y, color, static_cast<float>(ink[i]) / 255.0F);
    }
  }
}

}  // namespace volrender
