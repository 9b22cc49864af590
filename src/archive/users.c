/* Names each user once, since a look-up may go over the network. */
#include "archive/users.h"

#include "base/index.h"
#include "base/vector.h"

#include <pwd.h>
#include <stdlib.h>

struct users {
    struct weir_index numbers;
    WEIR_VECTOR(char *) names;
};

static char *look_up(int64_t uid)
{
    const struct passwd *entry = uid == (uid_t)uid ? getpwuid((uid_t)uid) : NULL;
    return entry ? sqlite3_mprintf("%s", entry->pw_name) : sqlite3_mprintf("%lld", (long long)uid);
}

static void user_name(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    if (sqlite3_value_type(arguments[0]) != SQLITE_INTEGER)
        return;
    struct users *users = sqlite3_user_data(call);
    int64_t uid = sqlite3_value_int64(arguments[0]);
    char **name = weir_index_item(&users->numbers, &users->names, (uint64_t)uid, NULL);
    if (name && (*name || (*name = look_up(uid))))
        sqlite3_result_text(call, *name, -1, SQLITE_TRANSIENT);
    else
        sqlite3_result_error_nomem(call);
}

static void forget(void *context)
{
    struct users *users = context;
    for (size_t i = 0; i < users->names.count; i++)
        sqlite3_free(users->names.items[i]);
    free(users->names.items);
    weir_index_free(&users->numbers);
    free(users);
}

bool weir_users_add_function(sqlite3 *database, struct weir_error *error)
{
    struct users *users = calloc(1, sizeof *users);
    if (!users)
        return weir_fail_memory(error);
    return sqlite3_create_function_v2(database, "user_name", 1, SQLITE_UTF8, users, user_name, NULL,
                                      NULL, forget) == SQLITE_OK ||
           weir_sql_fail(database, error);
}
