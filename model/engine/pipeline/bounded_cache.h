#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <string>

namespace cnm::inline engine_pipeline {

/// Keeps what was used last, within a number of bytes. The very last always stays.
template <typename Value>
class BoundedCache {
public:
    BoundedCache(size_t maxBytes, size_t (*bytesOf)(const Value&)) : m_maxBytes(maxBytes), m_bytesOf(bytesOf) {}

    /// Calls `make` unless the key is known. An empty key is never kept.
    std::shared_ptr<const Value> get(const std::string& key, const auto& make)
    {
        if (const auto known = std::ranges::find(m_entries, key, &Entry::key); known != m_entries.end()) {
            m_entries.splice(m_entries.begin(), m_entries, known);
            return known->value;
        }
        auto value = std::make_shared<const Value>(make());
        if (!key.empty()) {
            m_entries.push_front({key, value});
            m_bytes += m_bytesOf(*value);
        }
        while (m_bytes > m_maxBytes && m_entries.size() > 1) {
            m_bytes -= m_bytesOf(*m_entries.back().value);
            m_entries.pop_back();
        }
        return value;
    }

private:
    struct Entry {
        std::string key;
        std::shared_ptr<const Value> value;
    };

    size_t m_maxBytes;
    size_t (*m_bytesOf)(const Value&);
    size_t m_bytes = 0;
    std::list<Entry> m_entries;
};

} // namespace cnm::inline engine_pipeline
