// Draws MPI programs from seeds and runs them, many in one job.
//
//   random_programs FIRST_SEED COUNT [FAULT | threads]
//
// Every rank draws the same script, and plays its own part. A script is correct by construction:
// its steps are in one order for all ranks, and none needs a later one, or buffering, to finish.
// With a FAULT, each script is the twin of the correct one in which one step is spoilt.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

enum class Fault {
  none,
  signature,
  truncation,
  unreceived,
  root,
  operation,
  amount,
  call,
  deadlock,
  buffering
};
const std::array<std::string, 10> fault_names{"none",     "signature", "truncation", "unreceived",
                                              "root",     "operation", "amount",     "call",
                                              "deadlock", "buffering"};

void require(bool condition, const char* what) {
  if (condition) return;
  std::fprintf(stderr, "wrong result: %s\n", what);
  MPI_Abort(MPI_COMM_WORLD, 3);
}

// All data is made of 4-byte elements, in datatypes whose signatures are equal within a row.
struct Shape {
  MPI_Datatype type;
  int elements;
};
std::array<std::array<Shape, 2>, 3> shapes;

void make_shapes() {
  const auto committed = [](MPI_Datatype type) { return MPI_Type_commit(&type), type; };
  MPI_Datatype ints, floats, mixed, twice;
  const int lengths[] = {1, 1};
  const MPI_Aint places[] = {0, 4};
  const MPI_Datatype members[] = {MPI_INT, MPI_FLOAT};
  MPI_Type_vector(2, 2, 2, MPI_INT, &ints);
  MPI_Type_contiguous(2, MPI_FLOAT, &floats);
  MPI_Type_create_struct(2, lengths, places, members, &mixed);
  MPI_Type_contiguous(2, mixed, &twice);
  shapes = {{{{{MPI_INT, 1}, {committed(ints), 4}}},
             {{{MPI_FLOAT, 1}, {committed(floats), 2}}},
             {{{committed(mixed), 2}, {committed(twice), 4}}}}};
}

// Words with no declared type, so that only the checks across ranks have an opinion.
struct Buffer {
  Buffer(int elements, int fill) : bytes(4 * elements + 4, static_cast<char>(fill)) {}
  void* data() { return bytes.data(); }
  std::vector<char> bytes;
};

struct Message {
  int from, to, tag, row, elements, fill;
  int send_shape, receive_shape, send_style, receive_style, slack;
  bool any_tag, any_source;
};

class Script {
 public:
  Script(unsigned seed, MPI_Comm parent, Fault fault) : random_(seed), fault_(fault) {
    int size = 0;
    MPI_Comm_size(parent, &size);
    MPI_Comm_rank(parent, &rank_);
    const int ranks = 2 + below(size - 1);
    MPI_Comm_split(parent, rank_ < ranks ? 0 : MPI_UNDEFINED, rank_, &comm_);
  }

  void run() {
    if (comm_ == MPI_COMM_NULL) return;
    use(comm_);
    const int steps = 8 + below(16);
    const int spoilt_step = below(steps);
    for (int step = 0; step < steps; ++step) {
      if (step == spoilt_step && fault_ != Fault::none) {
        Script twin = *this;
        twin.spoil();
      }
      any_step(0);
    }
    MPI_Comm_free(&comm_);
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  void use(MPI_Comm comm) {
    comm_ = comm;
    MPI_Comm_rank(comm, &rank_);
    MPI_Comm_size(comm, &size_);
  }

  void any_step(int depth) {
    switch (below(depth < 2 ? 12 : 11)) {
      case 0:
      case 1:
      case 2:
        return single_message(draw_message());
      case 3:
      case 4:
        return burst();
      case 5:
        return funnel();
      case 6:
        return shift();
      case 7:
        return cancelled_receive();
      case 8:
      case 9:
      case 10:
        return collective();
      default:
        return within_subgroup(depth);
    }
  }

  Message draw_message() {
    const int from = below(size_);
    const int to = (from + 1 + below(size_ - 1)) % size_;
    const int elements = 4 * (below(16) == 0 ? 3000 : below(4));
    return {from,     to,           below(8) == 0 ? 3 + below(20000) : below(3),
            below(3), elements,     1 + below(100),
            below(2), below(2),     below(4),
            below(6), 4 * below(2), below(3) == 0,
            false};
  }

  void send(const Message& message, Buffer& buffer, MPI_Request* request) {
    const Shape shape = shapes[message.row][message.send_shape];
    const int count = message.elements / shape.elements;
    if (message.send_style == 0) {
      MPI_Issend(buffer.data(), count, shape.type, message.to, message.tag, comm_, request);
    } else if (message.send_style == 1) {
      MPI_Send_init(buffer.data(), count, shape.type, message.to, message.tag, comm_, request);
      MPI_Start(request);
    } else {
      MPI_Isend(buffer.data(), count, shape.type, message.to, message.tag, comm_, request);
    }
  }

  void receive(const Message& message, Buffer& buffer, MPI_Request* request) {
    const Shape shape = shapes[message.row][message.receive_shape];
    const int count = (message.elements + message.slack) / shape.elements;
    const int source = message.any_source ? MPI_ANY_SOURCE : message.from;
    const int tag = message.any_tag ? MPI_ANY_TAG : message.tag;
    if (message.receive_style == 0) {
      MPI_Recv_init(buffer.data(), count, shape.type, source, tag, comm_, request);
      MPI_Start(request);
    } else {
      MPI_Irecv(buffer.data(), count, shape.type, source, tag, comm_, request);
    }
  }

  // In a random order, and by a random member of the wait and test family.
  void complete(std::vector<MPI_Request>& requests, unsigned seed) {
    std::minstd_rand random(seed);
    std::shuffle(requests.begin(), requests.end(), random);
    const int count = static_cast<int>(requests.size());
    std::vector<int> indices(count + 1);
    int result = 0;
    switch (count == 0 ? -1 : static_cast<int>(random() % 5)) {
      case 0:
        MPI_Waitall(count, requests.data(), MPI_STATUSES_IGNORE);
        break;
      case 1:
        for (MPI_Request& each : requests) MPI_Wait(&each, MPI_STATUS_IGNORE);
        break;
      case 2:
        while (result != MPI_UNDEFINED)
          MPI_Waitany(count, requests.data(), &result, MPI_STATUS_IGNORE);
        break;
      case 3:
        while (result != MPI_UNDEFINED)
          MPI_Waitsome(count, requests.data(), &result, indices.data(), MPI_STATUSES_IGNORE);
        break;
      case 4:
        while (result == 0) MPI_Testall(count, requests.data(), &result, MPI_STATUSES_IGNORE);
        break;
    }
    for (MPI_Request& each : requests) {
      if (each != MPI_REQUEST_NULL) MPI_Request_free(&each);
    }
  }

  static void check(const Message& message, const Buffer& buffer) {
    const auto end = buffer.bytes.begin() + 4 * message.elements;
    require(
        std::count(buffer.bytes.begin(), end, message.fill) == 4 * message.elements && *end == 0,
        "message");
  }

  void single_message(const Message& message) {
    if (rank_ == message.from) {
      Buffer buffer(message.elements, message.fill);
      const Shape shape = shapes[message.row][message.send_shape];
      (message.send_style == 0 ? MPI_Ssend : MPI_Send)(buffer.data(),
                                                       message.elements / shape.elements,
                                                       shape.type, message.to, message.tag, comm_);
    } else if (rank_ == message.to) {
      Buffer buffer(message.elements + message.slack, 0);
      blocking_receive(message, buffer);
      check(message, buffer);
    }
  }

  void blocking_receive(const Message& message, Buffer& buffer) {
    const Shape shape = shapes[message.row][message.receive_shape];
    const int count = (message.elements + message.slack) / shape.elements;
    const int tag = message.any_tag ? MPI_ANY_TAG : message.tag;
    MPI_Status status;
    MPI_Message matched = MPI_MESSAGE_NULL;
    int found = 0;
    switch (message.receive_style) {
      case 0:
        MPI_Probe(message.from, tag, comm_, &status);
        break;
      case 1:
        while (found == 0) MPI_Iprobe(message.from, tag, comm_, &found, &status);
        break;
      case 2:
        MPI_Mprobe(message.from, tag, comm_, &matched, &status);
        break;
      case 3:
        while (found == 0) MPI_Improbe(message.from, tag, comm_, &found, &matched, &status);
        break;
    }
    if (matched != MPI_MESSAGE_NULL) {
      MPI_Mrecv(buffer.data(), count, shape.type, &matched, &status);
    } else {
      MPI_Recv(buffer.data(), count, shape.type, message.from, tag, comm_, &status);
    }
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    require(status.MPI_SOURCE == message.from && status.MPI_TAG == message.tag &&
                bytes == 4 * message.elements,
            "status");
  }

  void exchange(const std::vector<Message>& messages) {
    std::vector<Buffer> buffers;
    std::vector<MPI_Request> requests;
    buffers.reserve(messages.size());
    for (const Message& message : messages) {
      buffers.emplace_back(message.elements + message.slack,
                           rank_ == message.from ? message.fill : 0);
      if (rank_ == message.from) send(message, buffers.back(), &requests.emplace_back());
      if (rank_ == message.to) receive(message, buffers.back(), &requests.emplace_back());
    }
    complete(requests, random_() + rank_);
    for (std::size_t index = 0; index < messages.size(); ++index) {
      if (rank_ == messages[index].to) check(messages[index], buffers[index]);
    }
  }

  // Many messages at once, of different types on the same tags, some of them repeated.
  void burst() {
    std::vector<Message> messages;
    for (int left = 2 + below(12); left > 0; --left) {
      const Message message = draw_message();
      messages.insert(messages.end(), below(3) == 0 ? 6 : 1, message);
    }
    exchange(messages);
  }

  // Equal messages from everybody to wildcard receives, then a different one on the same tag.
  void funnel() {
    Message message = draw_message();
    message.any_tag = false;
    message.any_source = true;
    MPI_Barrier(comm_);
    std::vector<Message> messages;
    for (message.from = 0; message.from < size_; ++message.from) {
      if (message.from != message.to) messages.push_back(message);
    }
    exchange(messages);
    MPI_Barrier(comm_);
  }

  void shift() {
    const Message message = draw_message();
    const bool is_ring = below(2) == 0;
    const int next = rank_ + 1 < size_ ? rank_ + 1 : is_ring ? 0 : MPI_PROC_NULL;
    const int previous = rank_ > 0 ? rank_ - 1 : is_ring ? size_ - 1 : MPI_PROC_NULL;
    const Shape shape = shapes[message.row][message.send_shape];
    const int count = message.elements / shape.elements;
    Buffer out(message.elements, rank_ + 1);
    Buffer in(message.elements, rank_ + 1);
    if (message.any_tag) {
      MPI_Sendrecv_replace(in.data(), count, shape.type, next, message.tag, previous, message.tag,
                           comm_, MPI_STATUS_IGNORE);
    } else {
      MPI_Sendrecv(out.data(), count, shape.type, next, message.tag, in.data(), count, shape.type,
                   previous, message.tag, comm_, MPI_STATUS_IGNORE);
    }
    require(count == 0 || in.bytes[0] == (previous == MPI_PROC_NULL ? rank_ : previous) + 1,
            "shift");
  }

  // The receive could have taken the message that follows, had it not been cancelled.
  void cancelled_receive() {
    const Message message = draw_message();
    MPI_Barrier(comm_);
    if (rank_ == message.to) {
      double spare = 0;
      int is_cancelled = 0;
      MPI_Request request;
      MPI_Status status;
      MPI_Irecv(&spare, 1, MPI_DOUBLE, message.any_tag ? MPI_ANY_SOURCE : message.from, message.tag,
                comm_, &request);
      MPI_Cancel(&request);
      MPI_Wait(&request, &status);
      MPI_Test_cancelled(&status, &is_cancelled);
      require(is_cancelled != 0, "cancel");
    }
    MPI_Barrier(comm_);
    single_message(message);
  }

  void collective() {
    const int root = below(size_);
    const int row = below(3);
    const int elements = 4 * below(4);
    const int salt = below(100);
    const Shape shape = shapes[row][(salt + rank_) % 2];
    const int count = elements / shape.elements;
    std::vector<int> sent(size_), received(size_), places(size_);
    for (int peer = 0; peer < size_; ++peer) {
      sent[peer] = 4 * ((salt + 3 * rank_ + peer) % 3) / shape.elements;
      received[peer] = 4 * ((salt + 3 * peer + rank_) % 3) / shape.elements;
      places[peer] = 12 * peer / shape.elements;
    }
    Buffer out(12 * size_, rank_ + 1);
    Buffer in(12 * size_, 0);
    long sum = rank_;
    long total = 0;
    std::vector<MPI_Request> requests;
    switch (below(9)) {
      case 0:
        MPI_Bcast(out.data(), count, shape.type, root, comm_);
        break;
      case 1:
        MPI_Gather(out.data(), count, shape.type, in.data(), count, shape.type, root, comm_);
        break;
      case 2:
        MPI_Alltoall(out.data(), count, shape.type, in.data(), count, shape.type, comm_);
        break;
      case 3:
        MPI_Alltoallv(out.data(), sent.data(), places.data(), shape.type, in.data(),
                      received.data(), places.data(), shape.type, comm_);
        break;
      case 4:
        MPI_Scatterv(out.data(), sent.data(), places.data(), shape.type, in.data(), received[root],
                     shape.type, root, comm_);
        break;
      case 5:
        MPI_Reduce(&sum, &total, 1, MPI_LONG, MPI_SUM, root, comm_);
        break;
      case 6:
        MPI_Scan(&sum, &total, 1, MPI_LONG, MPI_MAX, comm_);
        break;
      case 7:
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in.data(), count, shape.type, comm_);
        break;
      default:
        MPI_Iallreduce(&sum, &total, 1, MPI_LONG, MPI_SUM, comm_, &requests.emplace_back());
        MPI_Igatherv(out.data(), sent[root], shape.type, in.data(), received.data(), places.data(),
                     shape.type, root, comm_, &requests.emplace_back());
        single_message(draw_message());
        complete(requests, salt + rank_);
        require(total == size_ * (size_ - 1) / 2, "sum");
    }
  }

  void within_subgroup(int depth) {
    const int parts = 1 + below(2);
    const unsigned seed = random_();
    MPI_Comm part;
    MPI_Comm_split(comm_, rank_ % parts, below(2) == 0 ? rank_ : -rank_, &part);
    Script inner = *this;
    inner.random_.seed(seed + rank_ % parts);
    inner.use(part);
    for (int step = 0; step < 4 && inner.size_ > 1; ++step) inner.any_step(depth + 1);
    MPI_Comm_free(&part);
  }

  void spoil() {
    Message message = draw_message();
    message.elements += 4;
    const bool is_culprit = rank_ == message.to;
    Buffer buffer(message.elements + 8, 1);
    int value = 0;
    int result[2] = {};
    MPI_Barrier(comm_);
    switch (fault_) {
      case Fault::signature:
        if (is_culprit) message.row = (message.row + 1) % 3;
        return message.any_tag ? single_message(message) : exchange({message});
      case Fault::truncation:
        if (is_culprit) message.slack = -4;
        if (is_culprit) return blocking_receive(message, buffer);
        return single_message(message);
      case Fault::unreceived:
        // On a communicator of its own that is kept, so that nothing else can take it.
        MPI_Comm_dup(comm_, &comm_);
        if (rank_ == message.from) MPI_Send(&value, 1, MPI_INT, message.to, message.tag, comm_);
        return;
      case Fault::root:
        MPI_Bcast(&value, 1, MPI_INT, is_culprit ? message.to : message.from, comm_);
        return;
      case Fault::operation:
        MPI_Allreduce(&value, result, 1, MPI_INT, is_culprit ? MPI_MIN : MPI_MAX, comm_);
        return;
      case Fault::amount: {
        std::vector<int> counts(size_, 1), places(size_), all(size_);
        std::iota(places.begin(), places.end(), 0);
        MPI_Gatherv(result, is_culprit ? 2 : 1, MPI_INT, all.data(), counts.data(), places.data(),
                    MPI_INT, message.from, comm_);
        return;
      }
      case Fault::call:
        is_culprit ? MPI_Barrier(comm_) : MPI_Bcast(&value, 1, MPI_INT, 0, comm_);
        return;
      case Fault::deadlock:
        // The receive has the wrong tag, or the send is left out.
        if (is_culprit) message.tag += 1, message.any_tag = false, message.receive_style &= ~1;
        message.send_style = 0;
        if (is_culprit || below(2) == 0) single_message(message);
        MPI_Barrier(comm_);
        return;
      default:
        if (is_culprit || rank_ == message.from) {
          const int other = message.from + message.to - rank_;
          MPI_Send(&value, 1, MPI_INT, other, message.tag, comm_);
          MPI_Recv(result, 1, MPI_INT, other, message.tag, comm_, MPI_STATUS_IGNORE);
        }
    }
  }

  std::mt19937 random_;
  Fault fault_;
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
};

// Each thread runs scripts on communicators of its own, and all trade messages of different
// types on the world with one tag, as plain bytes at the receiver.
void run_in_threads(unsigned seed, const std::array<MPI_Comm, 2>& parents) {
  std::vector<std::thread> threads;
  for (int index = 0; index < 2; ++index) {
    threads.emplace_back([=] {
      Script(2 * seed + index, parents[index], Fault::none).run();
      int rank = 0;
      int size = 0;
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      MPI_Comm_size(MPI_COMM_WORLD, &size);
      Buffer out(1, 1);
      Buffer in(1, 0);
      MPI_Sendrecv(out.data(), 1, index == 0 ? MPI_INT : MPI_FLOAT, (rank + 1) % size, 0, in.data(),
                   4, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    });
  }
  for (std::thread& thread : threads) thread.join();
}

}  // namespace

int main(int argc, char** argv) {
  const unsigned first = std::atoi(argv[1]);
  const unsigned count = std::atoi(argv[2]);
  const std::string variant = argc > 3 ? argv[3] : "none";
  const bool has_threads = variant == "threads";
  const auto fault =
      static_cast<Fault>(has_threads ? 0
                                     : std::find(fault_names.begin(), fault_names.end(), variant) -
                                           fault_names.begin());
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  make_shapes();
  std::array<MPI_Comm, 2> parents{};
  for (MPI_Comm& parent : parents) MPI_Comm_dup(MPI_COMM_WORLD, &parent);
  for (unsigned seed = first; seed < first + count; ++seed) {
    has_threads ? run_in_threads(seed, parents) : Script(seed, parents[0], fault).run();
  }
  for (auto& row : shapes) MPI_Type_free(&row[1].type);
  MPI_Type_free(&shapes[2][0].type);
  MPI_Finalize();
  if (rank == 0) std::printf("ran %u programs\n", count);
}
