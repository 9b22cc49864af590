/* The SQL function user_name(uid). */
#pragma once

#include "archive/sql.h"

bool weir_users_add_function(sqlite3 *database, struct weir_error *error);
