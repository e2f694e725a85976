#pragma once

// The library's whole interface; see docs/library.md. Failures throw a std::runtime_error whose text names
// the cause.

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

#pragma GCC visibility push(default)
namespace volrender::api {

using Vector = std::array<double, 3>;

/// Where voxels in memory lie in the world.
struct Grid {
  std::array<int, 3> dims{};  ///< x varies fastest, then y, z and the channel
  int channels = 1;
  Vector spacing{1.0, 1.0, 1.0};
  Vector origin{};  ///< The centre of the first voxel
};

/// Voxels that never change. Copies share them.
class Volume {
 public:
  /// Reads a volume file or a folder of slices.
  static Volume load(const std::filesystem::path& path);

  /// Uses the voxels where they are. They must outlive every scene and renderer that has seen them, and stay
  /// as they are while drawn. After changing them, wrap them again.
  template <class Number>
  requires(std::is_arithmetic_v<Number> && sizeof(Number) <= 8) static Volume
      wrap(std::span<Number> voxels, const Grid& grid) {
    const char* kind = std::is_floating_point_v<Number> ? "float" : std::is_signed_v<Number> ? "int" : "uint";
    return wrap(std::as_bytes(voxels), kind + std::to_string(8 * sizeof(Number)), grid);
  }

  /// The same for a type known at run time, by its NumPy name such as "uint16".
  static Volume wrap(std::span<const std::byte> voxels, const std::string& type, const Grid& grid);

  /// What `volrender --info --json` prints.
  std::string info() const;

 private:
  friend class Scene;
  struct State;
  explicit Volume(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

/// A volume and everything else that decides a picture. Copies are independent, and a refused edit changes
/// nothing.
class Scene {
 public:
  /// The first picture that the program would show of the volume.
  Scene(const Volume& volume, int width, int height);

  /// Opens whatever the program does: a volume, a scene file or a PNG that holds one.
  static Scene open(const std::filesystem::path& path);

  /// Sets any key of a scene file, such as "material.specular", to a value in JSON or bare text.
  void set(const std::string& key, const std::string& value);
  /// Takes a built-in name or the path of a ParaView or 3D Slicer file.
  void set_preset(const std::string& name);
  /// Such as "anterior" or "+z".
  void set_view(const std::string& name);
  /// Turns the camera about its target, rightwards and upwards.
  void orbit(double azimuth_degrees, double elevation_degrees = 0.0);

  int width() const;
  int height() const;
  /// Every key and its value, as in a scene file in the current folder. Voxels in memory are named by a hash.
  std::string json() const;

 private:
  friend class Renderer;
  struct State;
  explicit Scene(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

struct Device {
  std::optional<bool> cuda;  ///< Unset: CUDA where it works, else the CPU
  std::optional<std::size_t> memory_limit_bytes;
};

/// Keeps what it derives from a volume and a scene, so reuse it between frames. One thread at a time may use
/// it.
class Renderer {
 public:
  explicit Renderer(const Device& device = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  bool uses_cuda() const;
  std::string device_name() const;

  /// Fills 4 x width x height numbers, top row first. Bytes are RGBA as displayed, with straight alpha.
  /// Floats are premultiplied RGBA, with no background or tone mapping.
  void render(const Scene& scene, std::span<std::uint8_t> rgba);
  void render(const Scene& scene, std::span<float> rgba);

  /// The same into memory from cudaMalloc, without passing through the host. The pixels are there on return.
  /// It needs the CUDA back end, and a scene without supersampling or annotations.
  void render_to_device(const Scene& scene, std::span<std::uint8_t> rgba);
  void render_to_device(const Scene& scene, std::span<float> rgba);

  /// Writes a .png, .jpg, .hdr or .npy file.
  void save(const Scene& scene, const std::filesystem::path& path);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace volrender::api
#pragma GCC visibility pop
