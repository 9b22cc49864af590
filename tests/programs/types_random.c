/* Builds random nested datatypes, and prints the pieces that MPI itself shows each to have: by
 * MPI_Pack, or by the bytes that a view changes in a file. The extent tells them apart in a log. */
#include "check.h"
#include "mpi_files.h"

#include <unistd.h>

enum { ROOM = 1 << 16, MIDDLE = ROOM / 2, MOST = 4, FIRST_EXTENT = ROOM };
static unsigned char memory[ROOM], packed[2][ROOM];
static int places[ROOM];
static int is_view; /* a view's type must ascend, without overlap */

static int pick(int least, int most)
{
    return least + (int)(random() % (most - least + 1));
}

static int extent_of(MPI_Datatype type)
{
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    return (int)extent;
}

static MPI_Datatype random_array(MPI_Datatype inner)
{
    static const int ways[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_NONE};
    int dimensions = pick(1, 3), order = pick(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN, ranks = 1;
    int sizes[3], parts[3], starts[3], how[3], blocks[3], grid[3];
    for (int i = 0; i < dimensions; i++) {
        sizes[i] = pick(1, 9 - 2 * dimensions + 2);
        parts[i] = pick(1, sizes[i]);
        starts[i] = pick(0, sizes[i] - parts[i]);
        how[i] = ways[pick(0, 2)];
        ranks *= grid[i] = how[i] == MPI_DISTRIBUTE_NONE ? 1 : pick(1, sizes[i] > 2 ? 3 : 1);
        blocks[i] = pick(0, 1) || how[i] == MPI_DISTRIBUTE_NONE ? MPI_DISTRIBUTE_DFLT_DARG
                    : how[i] == MPI_DISTRIBUTE_CYCLIC           ? pick(1, 3)
                                                      : (sizes[i] - 1) / grid[i] + pick(1, 2);
    }
    MPI_Datatype type;
    if (pick(0, 1))
        MPI_Type_create_subarray(dimensions, sizes, parts, starts, order, inner, &type);
    else
        MPI_Type_create_darray(ranks, pick(0, ranks - 1), dimensions, sizes, how, blocks, grid,
                               order, inner, &type);
    return type;
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it. */
static MPI_Datatype random_type(int depth)
{
    MPI_Datatype basics[] = {MPI_CHAR, MPI_SHORT, MPI_DOUBLE, MPI_SHORT_INT, MPI_DOUBLE_INT};
    MPI_Datatype type, inner[MOST] = {0};
    if (!depth)
        return basics[pick(0, is_view ? 2 : 4)];
    int kind = pick(0, 11), count = pick(1, MOST), lengths[MOST], steps[MOST], size;
    int children = kind ? 1 : count, block = pick(1, 3), step = 0, depths[MOST];
    MPI_Aint offsets[MOST], offset = 0;
    for (int i = 0; i < children; i++)
        inner[i] = random_type(depths[i] = pick(0, 3) ? depth - 1 : 0);
    for (int i = 0; i < count; i++) {
        int extent = extent_of(inner[kind ? 0 : i]);
        lengths[i] = kind == 1 || kind == 2 ? block : pick(!i || is_view, 3);
        steps[i] = step + (is_view || pick(0, 3) ? pick(0, 1) : pick(-6, 2));
        offsets[i] = offset + (is_view || pick(0, 3) ? 8 * pick(0, 1) : pick(-40, 8));
        step = steps[i] + lengths[i];
        offset = offsets[i] + (MPI_Aint)lengths[i] * extent;
    }
    /* Open MPI takes a stride of -1 byte for the extent. */
    int stride = is_view || pick(0, 3) ? block + pick(0, 1) : pick(-5, -2);
    MPI_Aint extent = extent_of(inner[0]);
    switch (kind) {
    case 0:
        MPI_Type_create_struct(count, lengths, offsets, inner, &type);
        break;
    case 1:
        MPI_Type_create_indexed_block(count, block, steps, inner[0], &type);
        break;
    case 2:
        MPI_Type_create_hindexed_block(count, block, offsets, inner[0], &type);
        break;
    case 3:
        MPI_Type_indexed(count, lengths, steps, inner[0], &type);
        break;
    case 4:
        MPI_Type_create_hindexed(count, lengths, offsets, inner[0], &type);
        break;
    case 5:
        MPI_Type_contiguous(count, inner[0], &type);
        break;
    case 6:
        MPI_Type_vector(count, block, stride, inner[0], &type);
        break;
    case 7:
        MPI_Type_create_hvector(count, block, stride * extent, inner[0], &type);
        break;
    case 8:
        MPI_Type_dup(inner[0], &type);
        break;
    case 9:
        MPI_Type_create_resized(inner[0], 0, extent + pick(0, 8), &type);
        break;
    default:
        type = random_array(inner[0]);
    }
    for (int i = 0; i < children; i++)
        if (depths[i])
            MPI_Type_free(&inner[i]);
    MPI_Type_size(type, &size);
    if (size)
        return type;
    MPI_Type_free(&type);
    return random_type(depth);
}

/* Two packings give the low and the high byte of where each byte came from. */
static void find_places_by_packing(MPI_Datatype type, int size)
{
    for (int half = 0; half < 2; half++) {
        int position = 0;
        for (int i = 0; i < ROOM; i++)
            memory[i] = (unsigned char)(i >> 8 * half);
        MPI_Pack(memory + MIDDLE, 1, type, packed[half], ROOM, &position, MPI_COMM_SELF);
    }
    for (int i = 0; i < size; i++)
        places[i] = packed[0][i] | packed[1][i] << 8;
}

static int ascends(int size)
{
    for (int i = 1; i < size; i++)
        if (places[i] <= places[i - 1])
            return 0;
    return places[0] >= MIDDLE;
}

static int places_in_file(MPI_Datatype type, int size)
{
    MPI_File file = create_on(MPI_COMM_SELF, "viewed");
    memset(memory, 1, ROOM);
    MPI_File_set_view(file, 0, MPI_BYTE, type, "native", MPI_INFO_NULL);
    MPI_File_write(file, memory, size, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    FILE *stream = fopen("viewed", "r");
    int changed = 0;
    for (int at = 0, byte; (byte = getc(stream)) != EOF; at++)
        if (byte)
            places[changed++] = at;
    CHECK(fclose(stream) == 0);
    return changed;
}

/* Zeros, so that a library which reads and rewrites the holes finds something there. */
static void clear_file(void)
{
    FILE *stream = fopen("viewed", "w");
    CHECK(ftruncate(fileno(stream), ROOM) == 0 && fclose(stream) == 0);
}

static void print_pieces(int extent, int size)
{
    int count = 0, shortest = ROOM, longest = 0;
    for (int i = 1, start = 0; i <= size; i++) {
        if (i < size && places[i] == places[i - 1] + 1)
            continue;
        count++;
        shortest = i - start < shortest ? i - start : shortest;
        longest = i - start > longest ? i - start : longest;
        start = i;
    }
    printf("%d %d %d %d %d\n", extent, size, count, shortest, longest);
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    is_view = strcmp(argv[1], "view") == 0;
    start_mpi();
    srandom((unsigned)strtol(argv[2], NULL, 10));
    for (int extent = FIRST_EXTENT, wanted = (int)strtol(argv[3], NULL, 10); wanted > 0; extent++) {
        MPI_Datatype inner = random_type(pick(1, 3)), type;
        MPI_Aint lower, span;
        int size;
        MPI_Type_get_true_extent(inner, &lower, &span);
        MPI_Type_size(inner, &size);
        if (lower > -MIDDLE && lower + span < MIDDLE && size < MIDDLE) {
            MPI_Type_create_resized(inner, 0, extent, &type);
            MPI_Type_commit(&type);
            find_places_by_packing(type, size);
            if (!is_view) {
                print_pieces(extent, size);
                wanted--;
            } else if (ascends(size)) {
                clear_file();
                print_pieces(extent, places_in_file(type, size));
                wanted--;
            }
            MPI_Type_free(&type);
        }
        MPI_Type_free(&inner);
    }
    MPI_Finalize();
    return 0;
}
