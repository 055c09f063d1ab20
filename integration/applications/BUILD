load("//tools/bazel:rules.bzl", "mpisan_test")

# make test-applications
mpisan_test(
    name = "applications_test",
    timeout = "eternal",
    srcs = ["applications_test.cpp"],
    data = glob(["programs/*"]),
    tags = ["manual"],
    deps = [
        "//integration/harness:job",
        "//sanitizer/base",
    ],
)
