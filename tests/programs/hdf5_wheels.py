"""Uses h5py and netCDF4 in turn. Each wheel has its own HDF5, and their ids overlap."""

import h5py
import netCDF4
import numpy

with h5py.File("a.h5", "w") as first, netCDF4.Dataset("b.nc", "w") as second:
    series = first.create_dataset("g/series", (1000,), "f8", chunks=(100,))
    second.createDimension("x", 500)
    level = second.createVariable("level", "i4", ("x",))
    for start in range(0, 500, 100):
        series[start : start + 100] = numpy.ones(100)
        level[start : start + 100] = numpy.ones(100)
    assert first[series.ref][:10].sum() == 10

with open("/proc/self/maps") as maps:
    assert len({line.split()[-1] for line in maps if "/libhdf5-" in line}) == 2
