// For sanitized programs. LeakSanitizer would report the static data of an unloaded OpenGL driver as leaks.
extern "C" int dlclose(void* /*library*/) { return 0; }
