/* Shows what a compiler links a program to. */
int main(void)
{
    return 0;
}
