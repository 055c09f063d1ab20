// Drives parallel HDF5, which builds the MPI datatypes: each rank writes interleaved columns of a
// padded array and reads rows back, in each layout, with collective and independent transfers.
#include <hdf5.h>
#include <stdio.h>

enum { rows = 24, columns = 24, halo = 1 };
static int rank, ranks;

static double round_trip(hid_t file, const char* name, hid_t layout, H5FD_mpio_xfer_t how) {
  double field[rows + 2 * halo][columns + 2 * halo];
  const hsize_t share = columns / ranks;
  for (int row = 0; row < rows; ++row)
    for (hsize_t column = 0; column < share; ++column)
      field[halo + row][halo + column] = row * 100 + column * ranks + rank;

  const hid_t in_file = H5Screate_simple(2, (hsize_t[]){rows, columns}, NULL);
  const hid_t in_memory = H5Screate_simple(2, (hsize_t[]){rows + 2 * halo, columns + 2 * halo}, NULL);
  const hid_t data = H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, in_file, H5P_DEFAULT, layout, H5P_DEFAULT);
  const hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
  H5Pset_dxpl_mpio(transfer, how);
  const hsize_t corner[] = {halo, halo}, tall[] = {rows, share}, wide[] = {rows / ranks, columns};
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[]){0, rank}, (hsize_t[]){1, ranks}, tall, NULL);
  H5Sselect_hyperslab(in_memory, H5S_SELECT_SET, corner, NULL, tall, NULL);
  if (H5Dwrite(data, H5T_NATIVE_DOUBLE, in_memory, in_file, transfer, field) < 0) MPI_Abort(MPI_COMM_WORLD, 1);
  H5Fflush(file, H5F_SCOPE_GLOBAL);
  MPI_Barrier(MPI_COMM_WORLD);

  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[]){rank * wide[0], 0}, NULL, wide, NULL);
  H5Sselect_hyperslab(in_memory, H5S_SELECT_SET, corner, NULL, wide, NULL);
  if (H5Dread(data, H5T_NATIVE_DOUBLE, in_memory, in_file, transfer, field) < 0) MPI_Abort(MPI_COMM_WORLD, 1);
  double sum = 0;
  for (hsize_t row = 0; row < wide[0]; ++row)
    for (int column = 0; column < columns; ++column) sum += field[halo + row][halo + column] * (column + 1);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  H5Pclose(transfer);
  H5Dclose(data);
  H5Sclose(in_memory);
  H5Sclose(in_file);
  return sum;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
  H5Pset_all_coll_metadata_ops(access, 1);
  H5Pset_coll_metadata_write(access, 1);
  const hid_t file = H5Fcreate("field.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
  const hid_t chunked = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(chunked, 2, (hsize_t[]){5, 7});
  const hid_t compressed = H5Pcopy(chunked);
  H5Pset_deflate(compressed, 1);

  double sums[4];
  sums[0] = round_trip(file, "contiguous", H5P_DEFAULT, H5FD_MPIO_COLLECTIVE);
  sums[1] = round_trip(file, "independent", H5P_DEFAULT, H5FD_MPIO_INDEPENDENT);
  sums[2] = round_trip(file, "chunked", chunked, H5FD_MPIO_COLLECTIVE);
  sums[3] = round_trip(file, "compressed", compressed, H5FD_MPIO_COLLECTIVE);
  if (rank == 0) printf("sums %.0f %.0f %.0f %.0f\n", sums[0], sums[1], sums[2], sums[3]);
  H5Pclose(compressed);
  H5Pclose(chunked);
  H5Fclose(file);
  H5Pclose(access);
  return MPI_Finalize();
}
