#include "sanitizer/stack/python.h"

#include <set>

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
[[gnu::weak]] PyObject* PyObject_GetAttrString(PyObject* object, const char* name);
[[gnu::weak]] const char* PyUnicode_AsUTF8(PyObject* text);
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

PythonLine line_of(PyObject* frame) {
  PyObject* code = PyFrame_GetCode(frame);
  PythonLine line{text_attribute(code, "co_filename"), text_attribute(code, "co_name"),
                  PyFrame_GetLineNumber(frame)};
  Py_DecRef(code);
  return line;
}

Site site_for(PythonLine line) {
  static constinit Lock lock;
  static Immortal<std::set<PythonLine>> lines;
  const Guard guard(lock);
  const Address address = address_of(&*lines->insert(std::move(line)).first);
  python_sites.find_or_add(address, [] { return true; });
  return {address};
}

}  // namespace

std::vector<Site> python_stack(std::size_t most) {
  if (PyFrame_GetBack == nullptr || Py_IsInitialized() == 0) return {};
  const Interpreter interpreter;
  std::vector<Site> sites;
  PyObject* frame = PyEval_GetFrame();
  Py_IncRef(frame);
  while (frame != nullptr) {
    PythonLine line = line_of(frame);
    if (!line.file.starts_with("<frozen ") && line.file.find("/mpi4py/") == std::string::npos) {
      sites.push_back(site_for(std::move(line)));
    }
    PyObject* caller = sites.size() < most ? PyFrame_GetBack(frame) : nullptr;
    Py_DecRef(frame);
    frame = caller;
  }
  return sites;
}

const PythonLine* python_line_at(Site site) {
  const bool is_python = site && python_sites.find(site.return_address) != nullptr;
  return is_python ? pointer_to<PythonLine>(site.return_address) : nullptr;
}

}  // namespace mpisan
