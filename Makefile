# Bazel does the building. `make install MPICC=/path/to/mpicc` builds for that MPI alone.
PREFIX ?= /usr/local
TREE := bazel-bin/packaging/tree
ifdef MPICC
export MPICC
endif

.PHONY: all demo test test-full test-scale test-packages test-applications test-limits test-portable
.PHONY: test-flang fuzz bench lint install package clean

# Bazel leaves the files of earlier builds in the tree, and they must not be installed.
all:
	@tools/prerequisites build
	@rm -rf $(TREE)
	bazel build --show_result=0 //packaging:tree

demo: all
	@tools/prerequisites demo
	@examples/demo $(TREE)/bin/mpisan

test:
	@tools/prerequisites build demo test
	@tools/test //...

# Every case on every library in every mode.
test-full:
	@tools/prerequisites build demo test
	@tools/test --test_env=CASE_MPI=all --test_env=CASE_MODES=all --test_timeout=14400 //...

# Slow: the checks across ranks with 1,000 random programs, 64 ranks and two network namespaces.
test-scale:
	@tools/prerequisites build test
	@tools/test --test_timeout=14400 //integration/peers:scale_test

# Slow: packages, other build systems, a build from a clone, and the HTML report in a browser.
test-packages:
	@tools/prerequisites build demo test package packages
	@tools/test --test_env=HOME --test_env=CHECKOUT="$(CURDIR)" //integration/tools:packages_test

# Slow: Debian's LAMMPS, hpcc, ScaLAPACK, MUMPS, Elk and parallel HDF5, with and without mpisan.
test-applications:
	@tools/prerequisites build demo test applications
	@tools/test //integration/applications:applications_test

# Slow: huge datatypes, full disks, damaged programs and killed ranks, under caps on memory and time.
test-limits:
	@tools/prerequisites build demo test
	@tools/test //integration/limits:limits_test

# The labelled programs, on the path for processors other than x86-64.
test-portable:
	@tools/prerequisites build demo test
	@tools/test --define=machine=portable //integration:cases_test

# A minute of libFuzzer on each parser.
fuzz:
	@tools/prerequisites build test
	bazel test --config=fuzz --test_output=all //tests/fuzz:options //tests/fuzz:suppressions //tests/fuzz:findings

# Programs built by flang, which is a large download.
test-flang:
	@tools/prerequisites build demo test flang
	@tools/test //integration/fortran:flang_test

bench: all
	@tools/prerequisites demo test applications bench
	@integration/bench/compare $(TREE)/bin/mpisan

lint:
	@tools/prerequisites build test lint
	@tools/lint

install: all
	@packaging/install $(TREE) "$(DESTDIR)$(PREFIX)"

package: all
	@tools/prerequisites package
	@packaging/package $(TREE) dist

clean:
	bazel clean
