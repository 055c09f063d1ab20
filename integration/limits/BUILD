load("//tools/bazel:rules.bzl", "mpisan_test")

# make test-limits
mpisan_test(
    name = "limits_test",
    timeout = "eternal",
    srcs = [
        "limits_test.cpp",
        "//integration/tools:expect.h",
    ],
    data = glob(["programs/*"]),
    tags = ["manual"],
    deps = ["//integration/harness:job"],
)
