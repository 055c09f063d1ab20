load("//tools/bazel:rules.bzl", "for_each_mpi", "mpisan_test")

for_each_mpi(
    mpisan_test,
    name = "datatypes_test",
    size = "small",
    srcs = [
        "datatypes_test.cpp",
        "extent_test.cpp",
        "library.cpp",
        "library.h",
    ],
    # A process of its own, with no daemon and no network.
    env = {
        "OMPI_MCA_btl": "self",
        "OMPI_MCA_ess_singleton_isolated": "1",
        "OMPI_MCA_pml": "ob1",
        "UCX_TLS": "self",
    },
    mpi_deps = ["//runtime/datatypes:datatypes"],
    deps = ["//tests/typemap:samples"],
)
