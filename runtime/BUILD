package_group(
    name = "users",
    packages = [
        "//",
        "//fortran/...",
        "//runtime/...",
        "//tests/...",
    ],
)
