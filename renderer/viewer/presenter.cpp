#include "renderer/viewer/presenter.hpp"

#include <array>

#include <glad/gl.h>

#include "renderer/viewer/resources.hpp"
#include "renderer/volume/error.hpp"

namespace volrender::viewer {
namespace {

void attach(GLuint program, GLenum stage, std::span<const std::uint8_t> source) {
  const GLuint shader = glCreateShader(stage);
  const auto* text = reinterpret_cast<const char*>(source.data());
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);
}

}  // namespace

Presenter::Presenter() : program_(glCreateProgram()) {
  attach(program_, GL_VERTEX_SHADER, present_vertex_shader());
  attach(program_, GL_FRAGMENT_SHADER, present_fragment_shader());
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 512> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    throw Error(std::string("OpenGL refused the window's shaders: ") + log.data());
  }
  glGenVertexArrays(1, &vertices_);
}

Presenter::~Presenter() {
  glDeleteVertexArrays(1, &vertices_);
  glDeleteProgram(program_);
}

void Presenter::draw(const Texture& frame, const Rect& rect, float square_pixels) const {
  const glm::ivec2 corner(rect.low.x, ImGui::GetIO().DisplaySize.y - rect.high.y);
  const glm::ivec2 size(rect.size());
  glViewport(corner.x, corner.y, size.x, size.y);
  glUseProgram(program_);
  glUniform1f(glGetUniformLocation(program_, "square_pixels"), square_pixels);
  glBindTexture(GL_TEXTURE_2D, frame.name());
  glBindVertexArray(vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void draw_image(const Texture& texture, glm::vec2 corner) {
  // ImTextureID is a pointer in some releases and an integer in others.
  const auto id = (ImTextureID)std::uintptr_t{texture.name()};  // NOLINT(performance-no-int-to-ptr)
  ImGui::GetWindowDrawList()->AddImage(id, im(corner), im(corner + glm::vec2(texture.size())));
}

}  // namespace volrender::viewer
