"""Each rank writes 1000 bytes of the file "parts" in one collective call."""

from mpi4py import MPI

file = MPI.File.Open(MPI.COMM_WORLD, "parts", MPI.MODE_CREATE | MPI.MODE_WRONLY)
file.Write_at_all(1000 * MPI.COMM_WORLD.rank, bytes(1000))
file.Close()
