#include "base/json/stream.h"

#include <sstream>

namespace cnm::inline base {
namespace {

class RecordStream {
public:
    RecordStream(const Path& file, const std::vector<ListReader>& readers)
        : m_file(file), m_readers(readers), m_stream(readJsonText(file))
    {
    }

    std::set<std::string> run()
    {
        const auto keeps = [this](int depth, Json::parse_event_t event, Json& value) {
            return encode(depth, event, value);
        };
        blamingFile(m_file, "JSON file", [&] { return Json::parse(m_stream, keeps, true, true); });
        return m_found;
    }

private:
    /// Returns whether the parser should keep the value.
    bool encode(int depth, Json::parse_event_t event, const Json& parsed)
    {
        using enum Json::parse_event_t;
        if (depth == 1 && event == key) {
            const auto named = std::ranges::find_if(m_readers, [&](const auto& one) { return parsed == one.list; });
            m_reader = named == m_readers.end() ? nullptr : &*named;
            m_isInList = false;
        } else if (depth == 1 && event == array_start && m_reader != nullptr) {
            m_found.insert(m_reader->list);
            m_place.list = m_reader->list;
            m_place.index = 0;
            m_isInList = true;
        } else if (depth == 2) {
            if (event == object_start || event == array_start) {
                countLines();
                return true;
            }
            if (m_isInList) {
                if (event == value) {
                    countLines();
                }
                read(parsed);
            }
            return event == key;
        }
        return true;
    }

    void countLines()
    {
        const auto position = static_cast<size_t>(m_stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        const std::string_view passed = m_stream.view().substr(m_counted, position - m_counted);
        m_place.line += static_cast<size_t>(std::ranges::count(passed, '\n'));
        m_counted = position;
    }

    void read(const Json& record)
    {
        try {
            m_reader->read(record, m_place);
        } catch (const Json::exception& error) {
            throw m_place.failure(m_file, describe(error));
        } catch (const Error& error) {
            throw m_place.failure(m_file, error.what());
        }
        ++m_place.index;
    }

    const Path& m_file;
    const std::vector<ListReader>& m_readers;
    std::istringstream m_stream;
    const ListReader* m_reader = nullptr;
    bool m_isInList = false;
    RecordPlace m_place{.line = 1};
    size_t m_counted = 0;
    std::set<std::string> m_found;
};

} // namespace

std::set<std::string> streamRecords(const Path& file, const std::vector<ListReader>& readers)
{
    return RecordStream(file, readers).run();
}

} // namespace cnm::inline base
