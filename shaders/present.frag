#version 330 core

// Shows a frame with straight alpha over a chequerboard.
uniform sampler2D frame;
uniform float square_pixels;
in vec2 place;
out vec4 color;

void main() {
  vec4 pixel = texture(frame, place);
  ivec2 square = ivec2(gl_FragCoord.xy / square_pixels);
  vec3 behind = vec3(((square.x + square.y) & 1) == 0 ? 0.16 : 0.21);
  color = vec4(mix(behind, pixel.rgb, pixel.a), 1.0);
}
