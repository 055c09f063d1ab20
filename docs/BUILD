package(default_visibility = ["//visibility:public"])

filegroup(
    name = "manual",
    srcs = glob(["*.md"]),
)

# The examples of `mpisan explain`, in the format of integration/cases.
filegroup(
    name = "kinds",
    srcs = glob(["kinds/*.c"]),
)
