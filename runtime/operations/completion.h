#pragma once

#include <mpi.h>

#include <boost/container/small_vector.hpp>
#include <vector>

#include "runtime/operations/request.h"

namespace mpisan {

// One call of the wait and test family, over its array of requests.
class Completion {
 public:
  Completion(Call& call, Count count, MPI_Request* handles);
  ~Completion();
  Completion(const Completion&) = delete;
  Completion& operator=(const Completion&) = delete;

  // The statuses to give the library: the program's, or ours if it ignores some that we need.
  MPI_Status* statuses(MPI_Status* given, Count length);

  // The library has completed request `index`, and told of it in status `status_index`.
  void completed(Count index, Count status_index);

  // After an error, which leaves in doubt what has completed.
  void failed();

 private:
  struct Waited {
    MPI_Request handle;
    Request* request;
  };

  Call& call_;
  MPI_Request* handles_;
  boost::container::small_vector<Waited, 32> waited_;
  MPI_Status* statuses_ = nullptr;
  std::vector<MPI_Status> own_statuses_;
  bool needs_statuses_ = false;
};

}  // namespace mpisan
