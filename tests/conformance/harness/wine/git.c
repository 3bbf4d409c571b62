/* A git.exe that has git.py run the Linux git. Wine can start a Linux program, but not wait for it.
 *
 * It sends its folder, its HOME and its arguments, each in UTF-8 and ended by a zero. It gets the
 * exit status, and then standard output and standard error, each after its length. */
#include <winsock2.h>

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

enum { FAILED = 125, MOST = 1 << 15 };

static SOCKET relay;

static void fail(void) {
    fputs("git.exe: the relay does not answer\n", stderr);
    exit(FAILED);
}

static void send_text(const wchar_t *text) {
    static char bytes[3 * MOST];
    int length = WideCharToMultiByte(CP_UTF8, 0, text ? text : L"", -1, bytes, sizeof bytes, 0, 0);
    if (send(relay, bytes, length, 0) != length) fail();
}

static int receive_number(void) {
    int number;
    if (recv(relay, (char *)&number, sizeof number, MSG_WAITALL) != sizeof number) fail();
    return number;
}

static void pass_on(FILE *stream) {
    static char bytes[MOST];
    _setmode(_fileno(stream), _O_BINARY);
    for (int left = receive_number(), got; left > 0; left -= got) {
        got = recv(relay, bytes, left < MOST ? left : MOST, 0);
        if (got <= 0) fail();
        fwrite(bytes, 1, got, stream);
    }
}

int wmain(int count, wchar_t **arguments) {
    WSADATA data;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    WSAStartup(MAKEWORD(2, 2), &data);
    relay = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(relay, (struct sockaddr *)&address, sizeof address)) fail();

    send_text(_wgetcwd(NULL, 0));
    send_text(_wgetenv(L"HOME"));
    for (int at = 1; at < count; at++) send_text(arguments[at]);
    shutdown(relay, SD_SEND);

    int status = receive_number();
    pass_on(stdout);
    pass_on(stderr);
    return status;
}
