// Writes 1 MiB through an ofstream, in characters, lines and one block, and reads it back.
#include <fstream>
#include <string>

int main()
{
    std::ofstream out("data");
    for (int i = 0; i < 1 << 18; i++)
        out.put('x');
    for (int i = 0; i < 1 << 15; i++)
        out << 1000000 + i << '\n';
    out << std::string(1 << 19, 'y');
    out.close();

    std::ifstream in("data");
    for (std::string line; std::getline(in, line);) {
    }
    return out && in.eof() ? 0 : 1;
}
