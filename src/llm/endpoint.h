#pragma once

#include <string>
#include <string_view>

#include "net/http.h"

// A server's addresses and secrets.

namespace cineloom {

class Server;

// "MODEL at HOST": safe for messages and files, unlike the URL, which may hold a password.
std::string ServerLabel(const Server& server);

// With the key, for a path such as "/models" under the API's version.
HttpRequest ApiRequest(const Server& server, std::string_view path);

// Likewise, for a path such as "/props" beside the API's version.
HttpRequest RootRequest(const Server& server, std::string_view path);

// Likewise, for a path such as "/files" under Gemini's address for uploads.
HttpRequest UploadRequest(const Server& server, std::string_view path);

// The environment variable that holds the key; empty if none is set.
std::string KeyVariable(const Server& server);

// What to do when the server turns the key away.
std::string KeyAdvice(const Server& server);

// A server's message on one line, shortened, and without the key or the URL's credentials.
std::string SafeMessage(const Server& server, std::string text);

// A model's words without those secrets. A stand-in key such as "none" is a word, and stays.
std::string WithoutSecrets(const Server& server, std::string text);

}  // namespace cineloom
