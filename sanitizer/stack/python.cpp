#include "sanitizer/stack/python.h"

#include <set>

#include "sanitizer/base/function_ref.h"
#include "sanitizer/base/grow_only_map.h"
#include "sanitizer/base/immortal.h"
#include "sanitizer/base/lock.h"

// CPython's stable interface since 3.9. Weak, since most programs have no Python in them.
extern "C" {
#pragma GCC visibility push(default)
struct PyObject;
[[gnu::weak]] int Py_IsInitialized();
[[gnu::weak]] int PyGILState_Ensure();
[[gnu::weak]] void PyGILState_Release(int state);
[[gnu::weak]] PyObject* PyEval_GetFrame();
[[gnu::weak]] PyObject* PyFrame_GetBack(PyObject* frame);
[[gnu::weak]] PyObject* PyFrame_GetCode(PyObject* frame);
[[gnu::weak]] int PyFrame_GetLineNumber(PyObject* frame);
[[gnu::weak]] int PyFrame_GetLasti(PyObject* frame);  // From 3.11 on.
[[gnu::weak]] PyObject* PyObject_GetAttrString(PyObject* object, const char* name);
[[gnu::weak]] PyObject* PyDict_GetItemString(PyObject* dictionary, const char* key);
[[gnu::weak]] const char* PyUnicode_AsUTF8(PyObject* text);
[[gnu::weak]] void PyErr_Clear();
[[gnu::weak]] void PyErr_Fetch(PyObject** type, PyObject** value, PyObject** traceback);
[[gnu::weak]] void PyErr_Restore(PyObject* type, PyObject* value, PyObject* traceback);
[[gnu::weak]] void Py_IncRef(PyObject* object);
[[gnu::weak]] void Py_DecRef(PyObject* object);
#pragma GCC visibility pop
}

namespace mpisan {
namespace {

constinit GrowOnlyMap<bool> python_sites;

// Holds the interpreter's lock, and keeps the program's pending exception apart from any of ours.
class Interpreter {
 public:
  Interpreter() { PyErr_Fetch(&type_, &value_, &traceback_); }
  ~Interpreter() {
    PyErr_Restore(type_, value_, traceback_);
    PyGILState_Release(state_);
  }
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

 private:
  int state_ = PyGILState_Ensure();
  PyObject* type_ = nullptr;
  PyObject* value_ = nullptr;
  PyObject* traceback_ = nullptr;
};

std::string text_attribute(PyObject* object, const char* name) {
  PyObject* attribute = PyObject_GetAttrString(object, name);
  const char* bytes = attribute == nullptr ? nullptr : PyUnicode_AsUTF8(attribute);
  std::string text = bytes == nullptr ? "??" : bytes;
  Py_DecRef(attribute);
  return text;
}

// The path alone does not tell: people keep their own scripts in folders of that name.
bool is_in_mpi4py(PyObject* frame, const PythonLine& line) {
  if (line.file.find("/mpi4py/") == std::string::npos) return false;
  PyObject* globals = PyObject_GetAttrString(frame, "f_globals");
  PyObject* package = globals == nullptr ? nullptr : PyDict_GetItemString(globals, "__package__");
  const char* bytes = package == nullptr ? nullptr : PyUnicode_AsUTF8(package);
  const std::string_view name = bytes == nullptr ? "" : bytes;
  const bool is_its_own = name.substr(0, name.find('.')) == "mpi4py";
  Py_DecRef(globals);
  PyErr_Clear();  // A script's package is None.
  return is_its_own;
}

Site site_for(PythonLine line) {
  static constinit Lock lock;
  static Immortal<std::set<PythonLine>> lines;
  const Guard guard(lock);
  const Address address = address_of(&*lines->insert(std::move(line)).first);
  python_sites.find_or_add(address, [] { return true; });
  return {address};
}

// Empty for a line of the import machinery or of mpi4py.
Site learn_site(PyObject* frame, PyObject* code) {
  PythonLine line{text_attribute(code, "co_filename"), text_attribute(code, "co_name"),
                  PyFrame_GetLineNumber(frame)};
  const bool is_users = !line.file.starts_with("<frozen ") && !is_in_mpi4py(frame, line);
  return is_users ? site_for(std::move(line)) : Site{};
}

// Remembered code is kept alive, so that its address is not reused. A program that keeps compiling
// code would never stop adding to that.
Site site_of(PyObject* frame) {
  constexpr int most_remembered = 1 << 14;
  static constinit GrowOnlyMap<Site> remembered;
  static constinit std::atomic<int> count{0};
  PyObject* code = PyFrame_GetCode(frame);
  // Finding the line takes time in proportion to the code before it.
  const int place =
      PyFrame_GetLasti != nullptr ? PyFrame_GetLasti(frame) : PyFrame_GetLineNumber(frame);
  const std::uint64_t key = fingerprint(address_of(code), place);
  const Site* known = remembered.find(key);
  const Site site = known != nullptr ? *known : learn_site(frame, code);
  if (known == nullptr && count < most_remembered) {
    ++count;
    remembered.find_or_add(key, [&] { return site; });
  } else {
    Py_DecRef(code);
  }
  return site;
}

// Visits the user's lines from the innermost outwards, until `visit` returns false.
void for_each_line(FunctionRef<bool(Site)> visit) {
  if (PyFrame_GetBack == nullptr || Py_IsInitialized() == 0) return;
  const Interpreter interpreter;
  PyObject* frame = PyEval_GetFrame();
  Py_IncRef(frame);
  while (frame != nullptr) {
    const Site site = site_of(frame);
    PyObject* caller = !site || visit(site) ? PyFrame_GetBack(frame) : nullptr;
    Py_DecRef(frame);
    frame = caller;
  }
}

}  // namespace

Site python_site() {
  Site innermost;
  for_each_line([&](Site site) {
    innermost = site;
    return false;
  });
  return innermost;
}

std::vector<Site> python_stack(std::size_t most) {
  std::vector<Site> sites;
  for_each_line([&](Site site) {
    sites.push_back(site);
    return sites.size() < most;
  });
  return sites;
}

const PythonLine* python_line_at(Site site) {
  const bool is_python = site && python_sites.find(site.return_address) != nullptr;
  return is_python ? pointer_to<PythonLine>(site.return_address) : nullptr;
}

}  // namespace mpisan
