// Only the process that made one of this module's static objects destroys it.
//
// The child of a fork inherits its parent's, and would destroy them as it exits. Kokkos's objects
// then complain that the GPU was not released, which a child can neither do nor try. The linker
// sends this module's calls of __cxa_atexit here, so no other library's handlers are affected.
#include <unistd.h>

#include <new>

namespace nearfield::python {

using Destructor = void (*)(void*);

int call_at_exit(Destructor destroy, void* object, void* module) asm("__real___cxa_atexit");
int call_at_own_exit(Destructor destroy, void* object, void* module) asm("__wrap___cxa_atexit");

int call_at_own_exit(Destructor destroy, void* object, void* module) {
  struct Call {
    Destructor destroy;
    void* object;
    pid_t process;
  };
  const Destructor call_in_own_process = [](void* kept) {
    const Call call = *static_cast<Call*>(kept);
    delete static_cast<Call*>(kept);
    if (call.process == getpid()) call.destroy(call.object);
  };
  auto* const call = new (std::nothrow) Call{destroy, object, getpid()};
  return call == nullptr ? -1 : call_at_exit(call_in_own_process, call, module);
}

}  // namespace nearfield::python
