"""Sends a buffer each way and sums one, through mpi4py."""

from mpi4py import MPI

world = MPI.COMM_WORLD
other = 1 - world.Get_rank()
for _ in range(5):
    request = world.Isend(bytearray(100), other)
    world.Recv(bytearray(300), other)
    request.Wait()
world.Allreduce(MPI.IN_PLACE, [bytearray(16), MPI.INT])
