load("//tools/bazel:rules.bzl", "mpisan_test")

DEPS = [
    "//integration/harness:job",
    "//sanitizer/base",
]

mpisan_test(
    name = "fortran_test",
    timeout = "long",
    srcs = [
        "fortran_test.cpp",
        "//integration/tools:expect.h",
    ],
    data = glob(["programs/*"]),
    deps = DEPS,
)

# `make test-fortran`: it needs flang, ScaLAPACK's tests and MUMPS's.
mpisan_test(
    name = "outside_test",
    timeout = "long",
    srcs = ["outside_test.cpp"],
    data = glob(["programs/*"]),
    tags = ["manual"],
    deps = DEPS,
)
