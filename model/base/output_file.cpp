#include "base/output_file.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/local_memory.h"

namespace cnm::inline base {
namespace {

constexpr std::string_view writtenTopic = "written";

} // namespace

OutputFile::OutputFile(Path file, std::string kind, bool overwrites)
    : m_file(std::move(file)), m_kind(std::move(kind)), m_overwrites(overwrites)
{
    requireReplaceable();
}

void OutputFile::write(std::string_view contents) const
{
    save([contents](const Path& file) { writeFileAtomically(file, contents); });
}

void OutputFile::save(const std::function<void(const Path&)>& writer) const
{
    requireReplaceable();
    writer(m_file);
    if (holdsSomething(m_file)) {
        remember(writtenTopic, identity());
    }
}

void OutputFile::requireReplaceable() const
{
    requireWritable(m_file);
    if (!m_overwrites && holdsSomething(m_file) && !recall(writtenTopic, identity())) {
        throw FileError(m_file, "it exists, and may hold someone's work, so it was left as it is. Choose another name, "
                                "move it away, or run the command with --overwrite.");
    }
}

std::string OutputFile::identity() const
{
    return m_kind + " " + hexadecimal(digestOfFile(m_file));
}

} // namespace cnm::inline base
