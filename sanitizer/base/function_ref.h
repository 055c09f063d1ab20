#pragma once

#include <type_traits>
#include <utility>

namespace mpisan {

template <class Signature>
class FunctionRef;

// A callable parameter that, unlike std::function, never allocates. It does not own its target.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
  FunctionRef(const Callable& callable)
      : target_(&callable), call_([](const void* target, Arguments... arguments) -> Result {
          return (*static_cast<const Callable*>(target))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(target_, std::forward<Arguments>(arguments)...);
  }

 private:
  const void* target_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace mpisan
