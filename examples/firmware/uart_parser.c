/* The UART's interrupt feeds a parser through a stream. The parser sleeps whenever it has read everything. */
#include <baton/board.h>
#include <baton/stream_channel.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ASCII CAN: bytes were lost here, so the line cannot be trusted. */
#define GAP '\x18'

BATON_STREAM_CHANNEL_DEFINE(uart, 256)

static struct uart received;

struct line {
    char text[32];
    size_t length;
    const char *fault;
};

static bool offer(char byte)
{
    size_t sent = 0;
    return uart_send(&received, &byte, 1, &sent, BATON_NO_WAIT) == BATON_OK;
}

static void on_byte(char byte)
{
    static bool lost;
    lost = (lost && !offer(GAP)) || !offer(byte);
}

static void report(char *text)
{
    char *const equals = strchr(text, '=');
    if (equals == NULL || equals == text) {
        puts("error: expected NAME=NUMBER");
        return;
    }
    char *end = NULL;
    errno = 0;
    const long value = strtol(equals + 1, &end, 10);
    if (end == equals + 1 || *end != '\0' || errno != 0) {
        puts("error: not a 32-bit number");
        return;
    }
    *equals = '\0';
    printf("%s is %ld\n", text, value);
}

/* Returns false after the line "end". */
static bool parse(struct line *line, char byte)
{
    if (byte == '\n' || byte == '\r') {
        if (line->fault != NULL) {
            printf("error: %s\n", line->fault);
        } else if (strcmp(line->text, "end") == 0) {
            return false;
        } else if (line->length != 0) {
            report(line->text);
        }
        *line = (struct line){0};
    } else if (byte == GAP) {
        line->fault = "bytes were lost";
    } else if (line->length == sizeof line->text - 1) {
        line->fault = "the line is too long";
    } else {
        line->text[line->length++] = byte;
    }
    return true;
}

int main(void)
{
    struct line line = {0};
    char chunk[16];
    size_t size = 0;
    baton_console_listen(on_byte, BATON_IRQ_NORMAL);
    puts("Type lines such as speed=42, and end to finish. Nothing is echoed.");
    while (uart_recv(&received, chunk, 1, sizeof chunk, &size, BATON_FOREVER) == BATON_OK) {
        for (size_t i = 0; i < size; i++) {
            if (!parse(&line, chunk[i])) {
                return 0;
            }
        }
    }
    return 1;
}
