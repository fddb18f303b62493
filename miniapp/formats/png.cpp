#include <png.h>

#include <nearfield/miniapp/formats/png.hpp>
#include <stdexcept>
#include <string>

namespace nearfield::app {

void write_png(const Image& image, OutputFile& file) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = image.width;
  header.height = image.height;
  header.format = PNG_FORMAT_RGB;
  header.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
      0) {
    throw std::runtime_error(file.path() + ": " + header.message);
  }
  file.write({bytes.data(), size});
}

}  // namespace nearfield::app
