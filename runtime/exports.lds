/* The runtime lives in other people's processes, and shows them only these. */
{
  global:
    MPI_*; PMPI_*; MPIX_*; PMPIX_*; mpisan_asan_*; mpisan_on_report;
    mpisan_api_*; mpi_*_; _gfortran_transfer_*;
    __asan_default_options; __lsan_default_suppressions; pthread_create; thrd_create;
    malloc; calloc; realloc; free; aligned_alloc; memalign; posix_memalign; valloc; pvalloc;
    malloc_usable_size;
    _Znw*; _Zna*; _Zdl*; _Zda*;
  local: *;
};
