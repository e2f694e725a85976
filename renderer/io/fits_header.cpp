// CFITSIO parses the headers, from memory: given a name, it would take it for a URL or a filter expression.
#include "renderer/io/fits_header.hpp"

#include <fitsio.h>

#include <array>
#include <memory>

#include "renderer/io/fail.hpp"

namespace volrender::io {
namespace {

void check(int status) {
  if (status == 0) return;
  std::array<char, FLEN_STATUS> cause{};
  fits_get_errstatus(status, cause.data());
  fits_clear_errmsg();
  fail("the FITS header is cut short or corrupt: {}", cause.data());
}

/// A file, open at its first image with three or more axes.
class Cube {
 public:
  explicit Cube(std::string_view bytes) : memory_(const_cast<char*>(bytes.data())), size_(bytes.size()) {
    constexpr std::size_t block_bytes = 2880;
    if (size_ < block_bytes)
      fail("the header is cut short: it has {} bytes but needs {}", size_, block_bytes);
    size_ -= size_ % block_bytes;  // CFITSIO reads whole blocks, even past the end
    int status = 0;
    fitsfile* opened = nullptr;
    check(fits_open_memfile(&opened, "cube", READONLY, &memory_, &size_, 0, nullptr, &status));
    file_.reset(opened);
    for (int type = IMAGE_HDU; type != IMAGE_HDU || rank() < 3;) {
      if (data_range().second >= static_cast<LONGLONG>(size_)) {
        fail("it holds no cube, only 2D images or tables; a volume needs an image with three axes");
      }
      check(fits_movrel_hdu(opened, 1, &type, &status));
    }
    if (fits_is_compressed_image(opened, &status) != 0) {
      fail("tile-compressed FITS is not supported; unpack it with `funpack`");
    }
  }

  std::pair<LONGLONG, LONGLONG> data_range() const {
    std::pair<LONGLONG, LONGLONG> range;
    int status = 0;
    check(fits_get_hduaddrll(file_.get(), nullptr, &range.first, &range.second, &status));
    return range;
  }

  std::string text(const std::string& key) const {
    std::array<char, FLEN_VALUE> value{};
    int status = 0;
    fits_read_key(file_.get(), TSTRING, key.c_str(), value.data(), nullptr, &status);
    if (status != KEY_NO_EXIST && status != VALUE_UNDEFINED) check(status);
    return value.data();
  }

 private:
  struct Close {
    void operator()(fitsfile* file) const {
      int status = 0;
      fits_close_file(file, &status);
    }
  };

  int rank() const {
    int axes = 0;
    int status = 0;
    check(fits_get_img_dim(file_.get(), &axes, &status));
    return axes;
  }

  void* memory_;  ///< CFITSIO keeps the address of this and of the size
  std::size_t size_;
  std::unique_ptr<fitsfile, Close> file_;
};

}  // namespace

void volrender_read_fits_header(std::string_view bytes, FitsHeader& header) {
  const auto cube = std::make_shared<Cube>(bytes);
  header.data_offset = cube->data_range().first;
  header.text = [cube](const std::string& key) { return cube->text(key); };
}

}  // namespace volrender::io
