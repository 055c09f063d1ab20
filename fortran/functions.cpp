// The functions that are looked at under their Fortran names too: those whose arguments a binding
// hides, and the common ones, whose `ierror` gets forgotten. arguments.h explains the letters.

#include "fortran/entry_point.h"

namespace mpisan::fortran {
namespace {

// Environment.
MPISAN_FORTRAN(init, {});
MPISAN_FORTRAN(init_thread, "..");
MPISAN_FORTRAN(finalize, {});
MPISAN_FORTRAN(initialized, ".");
MPISAN_FORTRAN(get_processor_name, "c.");
MPISAN_FORTRAN(alloc_mem, "a.A");

// Point to point.
MPISAN_FORTRAN(send, "bntp..");
MPISAN_FORTRAN(ssend, "bntp..");
MPISAN_FORTRAN(bsend, "bntp..");
MPISAN_FORTRAN(rsend, "bntp..");
MPISAN_FORTRAN(isend, "bntp...");
MPISAN_FORTRAN(issend, "bntp...");
MPISAN_FORTRAN(ibsend, "bntp...");
MPISAN_FORTRAN(irsend, "bntp...");
MPISAN_FORTRAN(send_init, "bntp...");
MPISAN_FORTRAN(recv, "bntp..s");
MPISAN_FORTRAN(irecv, "bntp...");
MPISAN_FORTRAN(recv_init, "bntp...");
MPISAN_FORTRAN(mrecv, "....s");
MPISAN_FORTRAN(sendrecv, "bntp.bntp..s");
MPISAN_FORTRAN(sendrecv_replace, "bntp.p..s");
MPISAN_FORTRAN(probe, "...s");
MPISAN_FORTRAN(iprobe, "....s");
MPISAN_FORTRAN(mprobe, "....s");
MPISAN_FORTRAN(improbe, ".....s");
MPISAN_FORTRAN(get_count, "s..");
MPISAN_FORTRAN(get_elements, "s..");
MPISAN_FORTRAN(get_elements_x, "s.K");
MPISAN_FORTRAN(buffer_attach, "..");

// Requests.
MPISAN_FORTRAN(wait, ".s");
MPISAN_FORTRAN(test, "..s");
MPISAN_FORTRAN(waitall, "nRS");
MPISAN_FORTRAN(testall, "nR.S");
MPISAN_FORTRAN(waitany, "nR.s");
MPISAN_FORTRAN(testany, "nR..s");
MPISAN_FORTRAN(waitsome, "nR.IS");
MPISAN_FORTRAN(testsome, "nR.IS");
MPISAN_FORTRAN(start, ".");
MPISAN_FORTRAN(startall, "nR");
MPISAN_FORTRAN(cancel, ".");
MPISAN_FORTRAN(request_free, ".");
MPISAN_FORTRAN(request_get_status, "..s");

// Collectives.
MPISAN_FORTRAN(barrier, ".");
MPISAN_FORTRAN(ibarrier, "..");
MPISAN_FORTRAN(bcast, "bntp.");
MPISAN_FORTRAN(ibcast, "bntp..");
MPISAN_FORTRAN(gather, "bnt...p.");
MPISAN_FORTRAN(igather, "bnt...p..");
MPISAN_FORTRAN(gatherv, "bnt....p.");
MPISAN_FORTRAN(scatter, "...bntp.");
MPISAN_FORTRAN(iscatter, "...bntp..");
MPISAN_FORTRAN(scatterv, "....bntp.");
MPISAN_FORTRAN(allgather, "bntbnt.");
MPISAN_FORTRAN(iallgather, "bntbnt..");
MPISAN_FORTRAN(allgatherv, "bnt.....");
MPISAN_FORTRAN(alltoall, "bntbnt.");
MPISAN_FORTRAN(ialltoall, "bntbnt..");
MPISAN_FORTRAN(alltoallv, ".........");
MPISAN_FORTRAN(alltoallw, ".........");
MPISAN_FORTRAN(reduce, "b.nt.p.");
MPISAN_FORTRAN(ireduce, "b.nt.p..");
MPISAN_FORTRAN(allreduce, "bbnt..");
MPISAN_FORTRAN(iallreduce, "bbnt...");
MPISAN_FORTRAN(reduce_local, "bbnt.");
MPISAN_FORTRAN(reduce_scatter, "......");
MPISAN_FORTRAN(reduce_scatter_block, "bbnt..");
MPISAN_FORTRAN(scan, "bbnt..");
MPISAN_FORTRAN(exscan, "b.nt..");
MPISAN_FORTRAN(op_create, "...");
MPISAN_FORTRAN(op_free, ".");

// Communicators.
MPISAN_FORTRAN(comm_rank, "..");
MPISAN_FORTRAN(comm_size, "..");
MPISAN_FORTRAN(comm_dup, "..");
MPISAN_FORTRAN(comm_split, "....");
MPISAN_FORTRAN(comm_split_type, ".....");
MPISAN_FORTRAN(comm_create, "...");
MPISAN_FORTRAN(comm_group, "..");
MPISAN_FORTRAN(comm_free, ".");
MPISAN_FORTRAN(comm_get_attr, "..A.");
MPISAN_FORTRAN(comm_set_attr, ".ya");
MPISAN_FORTRAN(attr_put, ".y.");
MPISAN_FORTRAN(group_incl, "....");
MPISAN_FORTRAN(group_free, ".");
MPISAN_FORTRAN(dims_create, "...");
MPISAN_FORTRAN(cart_create, "......");
MPISAN_FORTRAN(cart_coords, "....");
MPISAN_FORTRAN(cart_rank, "...");
MPISAN_FORTRAN(cart_shift, ".....");

// Datatypes. Their arrays of displacements reach the C entry points as they are.
MPISAN_FORTRAN(get_address, ".A");
MPISAN_FORTRAN(type_contiguous, "...");
MPISAN_FORTRAN(type_vector, ".....");
MPISAN_FORTRAN(type_create_hvector, "..a..");
MPISAN_FORTRAN(type_indexed, ".....");
MPISAN_FORTRAN(type_create_struct, "n..T.");
MPISAN_FORTRAN(type_create_subarray, ".......");
MPISAN_FORTRAN(type_create_resized, ".aa.");
MPISAN_FORTRAN(type_commit, ".");
MPISAN_FORTRAN(type_free, ".");
MPISAN_FORTRAN(type_size, "..");
MPISAN_FORTRAN(type_size_x, ".K");
MPISAN_FORTRAN(type_get_extent, ".AA");
MPISAN_FORTRAN(type_get_extent_x, ".KK");
MPISAN_FORTRAN(type_get_true_extent, ".AA");
MPISAN_FORTRAN(type_get_true_extent_x, ".KK");
MPISAN_FORTRAN(type_get_attr, "..A.");
MPISAN_FORTRAN(type_set_attr, "..a");
MPISAN_FORTRAN(pack, "bnt....");
MPISAN_FORTRAN(unpack, "...bnt.");
MPISAN_FORTRAN(pack_external, "c....aA");
MPISAN_FORTRAN(unpack_external, "c.aA...");
MPISAN_FORTRAN(pack_external_size, "c..A");

// One-sided communication.
MPISAN_FORTRAN(win_create, ".a....");
MPISAN_FORTRAN(win_allocate, "a...A.");
MPISAN_FORTRAN(win_allocate_shared, "a...A.");
MPISAN_FORTRAN(win_shared_query, "..A.A");
MPISAN_FORTRAN(win_attach, "..a");
MPISAN_FORTRAN(win_get_attr, "..A.");
MPISAN_FORTRAN(win_set_attr, "..a");
MPISAN_FORTRAN(win_fence, "..");
MPISAN_FORTRAN(win_lock, "....");
MPISAN_FORTRAN(win_unlock, "..");
MPISAN_FORTRAN(win_free, ".");
MPISAN_FORTRAN(put, "bntpa...");
MPISAN_FORTRAN(get, "bntpa...");
MPISAN_FORTRAN(accumulate, "bntpa....");
MPISAN_FORTRAN(rput, "bntpa....");
MPISAN_FORTRAN(rget, "bntpa....");
MPISAN_FORTRAN(raccumulate, "bntpa.....");
MPISAN_FORTRAN(get_accumulate, ".......a....");
MPISAN_FORTRAN(rget_accumulate, ".......a.....");
MPISAN_FORTRAN(fetch_and_op, "....a..");
MPISAN_FORTRAN(compare_and_swap, ".....a.");

// Files.
MPISAN_FORTRAN(file_open, ".c...");
MPISAN_FORTRAN(file_close, ".");
MPISAN_FORTRAN(file_set_size, ".o");
MPISAN_FORTRAN(file_preallocate, ".o");
MPISAN_FORTRAN(file_get_size, ".O");
MPISAN_FORTRAN(file_set_view, ".o..c.");
MPISAN_FORTRAN(file_get_view, ".O..c");
MPISAN_FORTRAN(file_seek, ".o.");
MPISAN_FORTRAN(file_seek_shared, ".o.");
MPISAN_FORTRAN(file_get_position, ".O");
MPISAN_FORTRAN(file_get_position_shared, ".O");
MPISAN_FORTRAN(file_get_byte_offset, ".oO");
MPISAN_FORTRAN(file_get_type_extent, "..A");
MPISAN_FORTRAN(file_read, ".bnts");
MPISAN_FORTRAN(file_read_all, ".bnts");
MPISAN_FORTRAN(file_read_shared, ".bnts");
MPISAN_FORTRAN(file_read_ordered, ".bnts");
MPISAN_FORTRAN(file_read_at, ".obnts");
MPISAN_FORTRAN(file_read_at_all, ".obnts");
MPISAN_FORTRAN(file_iread_at, ".obnt.");
MPISAN_FORTRAN(file_iread_at_all, ".obnt.");
MPISAN_FORTRAN(file_read_at_all_begin, ".obnt");
MPISAN_FORTRAN(file_read_at_all_end, "..s");
MPISAN_FORTRAN(file_read_all_end, "..s");
MPISAN_FORTRAN(file_read_ordered_end, "..s");
MPISAN_FORTRAN(file_write, ".bnts");
MPISAN_FORTRAN(file_write_all, ".bnts");
MPISAN_FORTRAN(file_write_shared, ".bnts");
MPISAN_FORTRAN(file_write_ordered, ".bnts");
MPISAN_FORTRAN(file_write_at, ".obnts");
MPISAN_FORTRAN(file_write_at_all, ".obnts");
MPISAN_FORTRAN(file_iwrite_at, ".obnt.");
MPISAN_FORTRAN(file_iwrite_at_all, ".obnt.");
MPISAN_FORTRAN(file_write_at_all_begin, ".obnt");
MPISAN_FORTRAN(file_write_at_all_end, "..s");
MPISAN_FORTRAN(file_write_all_end, "..s");
MPISAN_FORTRAN(file_write_ordered_end, "..s");

}  // namespace
}  // namespace mpisan::fortran
