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

# For `make test-flang`.
mpisan_test(
    name = "flang_test",
    timeout = "long",
    srcs = ["flang_test.cpp"],
    data = glob(["programs/*"]),
    tags = ["manual"],
    deps = DEPS,
)
