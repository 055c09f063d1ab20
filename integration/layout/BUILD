load("//tools/bazel:rules.bzl", "mpisan_test")

mpisan_test(
    name = "layout_test",
    srcs = ["layout_test.cpp"],
    data = glob(["fixtures/*"]),
    deps = ["//integration/harness:job"],
)
