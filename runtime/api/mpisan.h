/* Asks mpisan for checks from inside a C or C++ program. It needs no library, and without mpisan
 * its functions do nothing, so a project may keep a copy. */
#ifndef MPISAN_H
#define MPISAN_H

#include <dlfcn.h>
#include <mpi.h>

/* NOLINTBEGIN: this is C. */

/* The numbers never change: programs carry them. */
enum mpisan_request {
  MPISAN_IS_ACTIVE,
  MPISAN_CHECK_SEND,
  MPISAN_CHECK_RECEIVE,
  MPISAN_ASSERT_TYPE,
  MPISAN_PRINT_DATATYPE,
  MPISAN_PAUSE,
  MPISAN_RESUME,
  MPISAN_COUNT_ERRORS,
  MPISAN_COUNT_WARNINGS
};

/* Always inlined, so that each call in the program is a call site of its own. */
#define MPISAN_FUNCTION static __inline__ __attribute__((always_inline, unused))

MPISAN_FUNCTION long mpisan_ask(int request, const void* buffer, long count,
                                MPI_Datatype datatype) {
  union {
    void* address;
    long (*call)(int, const void*, long, MPI_Datatype);
  } runtime;
  volatile long answer = 0; /* A tail call would lose the caller's line. */
  runtime.address = dlsym((void*)0, "mpisan_api_v1");
  if (runtime.address) answer = runtime.call(request, buffer, count, datatype);
  return answer;
}

MPISAN_FUNCTION int mpisan_is_active(void) {
  return mpisan_ask(MPISAN_IS_ACTIVE, 0, 0, MPI_BYTE) != 0;
}

/* Checks now what a send, or a receive, would check of this buffer. */
MPISAN_FUNCTION void mpisan_check_send(const void* buffer, long count, MPI_Datatype datatype) {
  mpisan_ask(MPISAN_CHECK_SEND, buffer, count, datatype);
}
MPISAN_FUNCTION void mpisan_check_receive(void* buffer, long count, MPI_Datatype datatype) {
  mpisan_ask(MPISAN_CHECK_RECEIVE, buffer, count, datatype);
}

/* Reports an error unless the datatype describes the variable, and would suit an array of them. */
MPISAN_FUNCTION void mpisan_assert_type(const void* variable, MPI_Datatype datatype) {
  mpisan_ask(MPISAN_ASSERT_TYPE, variable, 1, datatype);
}

MPISAN_FUNCTION void mpisan_print_datatype(MPI_Datatype datatype) {
  mpisan_ask(MPISAN_PRINT_DATATYPE, 0, 1, datatype);
}

/* Between these, this thread's findings are dropped. They nest. */
MPISAN_FUNCTION void mpisan_pause(void) { mpisan_ask(MPISAN_PAUSE, 0, 0, MPI_BYTE); }
MPISAN_FUNCTION void mpisan_resume(void) { mpisan_ask(MPISAN_RESUME, 0, 0, MPI_BYTE); }

/* What this process has reported so far. */
MPISAN_FUNCTION long mpisan_errors(void) { return mpisan_ask(MPISAN_COUNT_ERRORS, 0, 0, MPI_BYTE); }
MPISAN_FUNCTION long mpisan_warnings(void) {
  return mpisan_ask(MPISAN_COUNT_WARNINGS, 0, 0, MPI_BYTE);
}

#ifdef __cplusplus
/* Pauses until the end of its scope. */
class mpisan_scoped_pause {
 public:
  mpisan_scoped_pause() { mpisan_pause(); }
  ~mpisan_scoped_pause() { mpisan_resume(); }

 private:
  mpisan_scoped_pause(const mpisan_scoped_pause&);
  mpisan_scoped_pause& operator=(const mpisan_scoped_pause&);
};
#endif

/* NOLINTEND */

#endif
